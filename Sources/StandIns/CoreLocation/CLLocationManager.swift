// swift-format-ignore-file: AllPublicDeclarationsHaveDocumentation

import Foundation

public enum CLAuthorizationStatus: Int32, Sendable {
    case notDetermined, restricted, denied, authorizedAlways, authorizedWhenInUse
}

public enum CLAccuracyAuthorization: Int, Sendable {
    case fullAccuracy, reducedAccuracy
}

public protocol CLLocationManagerDelegate: NSObjectProtocol {
    func locationManagerDidChangeAuthorization(_ manager: CLLocationManager)
    func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation])
    func locationManager(_ manager: CLLocationManager, didFailWithError error: any Error)
    func locationManager(_ manager: CLLocationManager, didEnterRegion region: CLRegion)
    func locationManager(_ manager: CLLocationManager, didExitRegion region: CLRegion)
    func locationManager(
        _ manager: CLLocationManager, monitoringDidFailFor region: CLRegion?, withError error: any Error)
    func locationManager(_ manager: CLLocationManager, didVisit visit: CLVisit)
}

extension CLLocationManagerDelegate {
    public func locationManagerDidChangeAuthorization(_ manager: CLLocationManager) {}
    public func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation]) {}
    public func locationManager(_ manager: CLLocationManager, didFailWithError error: any Error) {}
    public func locationManager(_ manager: CLLocationManager, didEnterRegion region: CLRegion) {}
    public func locationManager(_ manager: CLLocationManager, didExitRegion region: CLRegion) {}
    public func locationManager(
        _ manager: CLLocationManager, monitoringDidFailFor region: CLRegion?, withError error: any Error
    ) {}
    public func locationManager(_ manager: CLLocationManager, didVisit visit: CLVisit) {}
}

open class CLLocationManager: NSObject {
    open weak var delegate: (any CLLocationManagerDelegate)?
    open var desiredAccuracy = kCLLocationAccuracyBest
    open var allowsBackgroundLocationUpdates = false {
        didSet { if allowsBackgroundLocationUpdates { send(.allowBackgroundUpdates) } }
    }

    public override init() {
        super.init()
        send(.create)
    }

    open var authorizationStatus: CLAuthorizationStatus { locationDaemon?.authorization ?? .notDetermined }
    open var accuracyAuthorization: CLAccuracyAuthorization { locationDaemon?.accuracy ?? .fullAccuracy }
    open var monitoredRegions: Set<CLRegion> { locationDaemon?.regions ?? [] }
    open var maximumRegionMonitoringDistance: CLLocationDistance { locationDaemon?.largestRadius ?? -1 }

    open class func isMonitoringAvailable(for regionClass: AnyClass) -> Bool { locationDaemon?.largestRadius ?? -1 > 0 }

    open func requestWhenInUseAuthorization() { send(.requestWhenInUse) }
    open func requestAlwaysAuthorization() { send(.requestAlways) }
    open func requestLocation() { send(.requestLocation) }
    open func stopUpdatingLocation() { send(.stopUpdating) }
    open func startMonitoring(for region: CLRegion) { send(.startMonitoring(region)) }
    open func stopMonitoring(for region: CLRegion) { send(.stopMonitoring(region)) }
    open func startMonitoringSignificantLocationChanges() { send(.significantChanges(true)) }
    open func stopMonitoringSignificantLocationChanges() { send(.significantChanges(false)) }
    open func startMonitoringVisits() { send(.visits(true)) }
    open func stopMonitoringVisits() { send(.visits(false)) }

    private func send(_ call: LocationCall) { locationDaemon?.handle(call, from: self) }
}

package enum LocationCall {
    case create, allowBackgroundUpdates, requestWhenInUse, requestAlways, requestLocation, stopUpdating
    case startMonitoring(CLRegion)
    case stopMonitoring(CLRegion)
    case significantChanges(Bool)
    case visits(Bool)
}

package protocol LocationDaemon: AnyObject {
    var authorization: CLAuthorizationStatus { get }
    var accuracy: CLAccuracyAuthorization { get }
    var regions: Set<CLRegion> { get }
    var largestRadius: Double { get }

    func handle(_ call: LocationCall, from manager: CLLocationManager)
}

package nonisolated(unsafe) var locationDaemon: (any LocationDaemon)?
