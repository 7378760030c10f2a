name: Reader
include:
  - brand.yml
options:
  deploymentTarget:
    iOS: "17.0"
fileGroups:
  - Walk.gpx
packages:
  Hereabouts:
    path: ../..
targets:
  Reader:
    type: application
    platform: iOS
    sources:
      - Models
      - Views
      - path: Resources
        buildPhase: resources
    dependencies:
      - package: Hereabouts
        products: [HereaboutsKit, HereaboutsGuess, HereaboutsContacts]
    settings:
      base:
        SWIFT_VERSION: "6.0"
        TARGETED_DEVICE_FAMILY: "1"
        # Add Resources/Assets.xcassets with an icon, and name it here.
        ASSETCATALOG_COMPILER_APPICON_NAME: ""
    info:
      path: Info.plist
      properties:
        UILaunchScreen: {}
        ITSAppUsesNonExemptEncryption: false
    # For deals, use these five lines. They need a paid developer account.
    #     UIBackgroundModes: [remote-notification]
    # entitlements:
    #   path: Reader.entitlements
    #   properties:
    #     aps-environment: development
    scheme: {}
