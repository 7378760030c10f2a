name: Day
options:
  bundleIdPrefix: org.example
  deploymentTarget:
    iOS: "17.0"
packages:
  Hereabouts:
    path: ../..
targets:
  Day:
    type: application
    platform: iOS
    sources: [Models, Views]
    dependencies:
      - package: Hereabouts
        products: [HereaboutsKit, HereaboutsMotion, HereaboutsJournal]
    settings:
      base:
        SWIFT_VERSION: "6.0"
        ASSETCATALOG_COMPILER_APPICON_NAME: ""
    info:
      path: Info.plist
      properties:
        UILaunchScreen: {}
        NSMotionUsageDescription: To count your steps, and tell walks from rides.
        NSLocationWhenInUseUsageDescription: To note the places where you stay. They never leave this phone.
        NSLocationAlwaysAndWhenInUseUsageDescription: To note the places where you stay. They never leave this phone.
    scheme: {}
