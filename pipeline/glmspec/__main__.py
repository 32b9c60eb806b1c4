from glmspec.cli import main

main()
