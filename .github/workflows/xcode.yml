# Builds the SDK and the reader app against Apple's own frameworks, which .ci/run cannot.
name: Xcode

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: macos-26
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - name: Build the SDK for iOS 16
        run: |
          xcodebuild -version
          for scheme in HereaboutsKit HereaboutsTesting HereaboutsMotion HereaboutsJournal HereaboutsContacts; do
            xcodebuild build -quiet -scheme "$scheme" -destination 'generic/platform=iOS' \
              -derivedDataPath "$RUNNER_TEMP/sdk" SWIFT_SUPPRESS_WARNINGS=NO SWIFT_TREAT_WARNINGS_AS_ERRORS=YES
          done

      - name: Check that no stand-in was built
        run: |
          for name in CoreLocation CoreMotion UserNotifications UIKit Contacts; do
            test -z "$(find "$RUNNER_TEMP/sdk/Build/Products" -name "$name.swiftmodule")"
          done

      - name: Build its documentation
        run: xcodebuild docbuild -quiet -scheme HereaboutsKit -destination 'generic/platform=iOS' -derivedDataPath "$RUNNER_TEMP/sdk"

      - name: Build the example apps
        run: |
          brew install xcodegen
          for app in Reader Day; do
            xcodegen --spec "Examples/$app/project.yml"
            xcodebuild build -quiet -project "Examples/$app/$app.xcodeproj" -scheme "$app" \
              -destination 'generic/platform=iOS Simulator' CODE_SIGNING_ALLOWED=NO
          done

      - name: Test what runs on a Mac
        run: make test
