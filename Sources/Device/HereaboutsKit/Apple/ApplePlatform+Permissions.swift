#if IOS_FRAMEWORKS
    import CoreLocation
    import CoreMotion
    import HereaboutsModel
    import UIKit
    import UserNotifications

    extension ApplePlatform {
        func authorization(for permission: Permission) async -> Authorization {
            switch permission {
            case .motion: return motionAdapter.authorization
            case .notifications:
                await withCheckedContinuation { (done: CheckedContinuation<Void, Never>) in
                    notificationAdapter.refresh { _ in done.resume() }
                }
                return notificationAdapter.status == .notDetermined
                    ? .notAsked : notificationAdapter.mayNotify ? .granted : .denied
            case .location, .backgroundLocation:
                let (status, isBackground) = (
                    locationAdapter.manager.authorizationStatus, permission == .backgroundLocation
                )
                if status == .authorizedAlways || status == .authorizedWhenInUse && !isBackground { return .granted }
                if status == .denied { return .denied }
                return status != .restricted && host.has(.location) && (!isBackground || host.has(.backgroundLocation))
                    ? .notAsked : .unavailable
            }
        }

        func request(_ permission: Permission) async {
            guard await authorization(for: permission) == .notAsked else { return }
            let manager = locationAdapter.manager
            switch permission {
            case .motion: await motionAdapter.request()
            case .notifications: await notificationAdapter.request()
            case .location:
                await prompt.show(from: manager.authorizationStatus, isActive: isActive) {
                    manager.requestWhenInUseAuthorization()
                }
            case .backgroundLocation:
                guard manager.authorizationStatus == .authorizedWhenInUse else { return }
                await prompt.show(from: manager.authorizationStatus, isActive: isActive) {
                    manager.requestAlwaysAuthorization()
                }
            }
        }

        func problems() async -> [Problem] {
            _ = await authorization(for: .notifications)
            let checks: [(Bool, Problem)] = [
                (locationAdapter.manager.authorizationStatus == .restricted, .locationRestricted),
                (!CLLocationManager.isMonitoringAvailable(for: CLCircularRegion.self), .noRegionMonitoring),
                (host.has(.motion) && motionAdapter.authorization == .unavailable, .noMotion),
                (notificationAdapter.status == .provisional, .quietNotifications),
                (!notificationAdapter.hasDelegate, .noDelegate),
                (
                    configuration.deals != nil
                        && (host.info("UIBackgroundModes") as? [String])?.contains("remote-notification") != true,
                    .noPushMode
                ),
                (ProcessInfo.processInfo.isLowPowerModeEnabled, .lowPower),
                (!lifecycle.mayRefresh && !ProcessInfo.processInfo.isLowPowerModeEnabled, .noRefresh),
            ]
            return PurposeKey.allCases.filter { !host.has($0) }.map(Problem.missing) + checks.filter(\.0).map(\.1)
        }
    }

    extension Problem {
        fileprivate static let locationRestricted = Problem(
            "location_restricted", "A restriction on this phone forbids location.",
            remedy: "Lift it in Screen Time, or ask whoever manages the phone.")
        fileprivate static let noPushMode = Problem(
            "missing_background_mode", "Silent pushes do not reach the app, so deals come late.",
            remedy: "Add remote-notification to UIBackgroundModes in Info.plist.", stopsAlerts: false)
        fileprivate static let noRegionMonitoring = Problem(
            "no_region_monitoring", "This device cannot watch regions.", remedy: "Use an iPhone.")
        fileprivate static let noMotion = Problem(
            "motion_unavailable",
            "Core Motion is unavailable, as it is in a simulator, so travel is judged from speed alone.",
            remedy: "On a phone, turn on Fitness Tracking in Settings, under Privacy & Security, Motion & Fitness.",
            stopsAlerts: false)
        fileprivate static let quietNotifications = Problem(
            "notifications_provisional", "Notifications are provisional, so alerts go to the list without a banner.",
            remedy: "In the app's page of Settings, choose Immediate Delivery.", stopsAlerts: false)
        fileprivate static let noDelegate = Problem(
            "no_notification_delegate",
            "The notification centre has no delegate, so taps, actions and banners in the app are lost.",
            remedy:
                "At launch, set it to notificationDelegate, or to your own that calls handle(_:) and presentationOptions(for:).",
            stopsAlerts: false)
        fileprivate static let lowPower = Problem(
            "low_power_mode", "Low Power Mode is on, so iOS may wake the app late or not at all.",
            remedy: "Turn it off in Settings, under Battery.", stopsAlerts: false)
        fileprivate static let noRefresh = Problem(
            "background_refresh_off", "Background App Refresh is off, so iOS may not wake the app.",
            remedy: "Turn it on in Settings, under General.", stopsAlerts: false)

        fileprivate static func missing(_ key: PurposeKey) -> Problem {
            Problem(
                "missing_plist_key", "Info.plist has no \(key.rawValue), so that permission cannot be asked for.",
                remedy: "Add the key, with a sentence that tells the reader why.", stopsAlerts: key != .motion)
        }
    }
#endif
