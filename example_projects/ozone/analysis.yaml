title: Ozon, Temperatur und Wind
description: >
  Tägliche Messungen in New York von Mai bis September 1973. Daten aus Chambers,
  Cleveland, Kleiner und Tukey (1983).

data:
  luft:
    path: luft.csv
    derive:
      Celsius: (Temp - 32) * 5 / 9
      Windtempo: Wind * 1.609
    columns:
      Ozone: {label: Ozon, unit: ppb}
      Celsius: {label: Höchsttemperatur, unit: °C, per: 5}
      Windtempo: {label: Windgeschwindigkeit, unit: km/h, per: 5}
      Month:
        label: Monat
        recode: {5: Mai, 6: Juni, 7: Juli, 8: August, 9: September}
        levels: [Mai, Juni, Juli, August, September]

models:
  Sommer: &ozon
    description: Wie hängt das Ozon über den ganzen Sommer mit dem Wetter zusammen?
    response: Ozone
    family: gamma
    link: log
    covariates: [Celsius, Windtempo]
  Monate:
    <<: *ozon
    description: Zeigt sich in jedem Monat derselbe Zusammenhang?
    by: Month          # the whole analysis once for each month

report:
  language: de
