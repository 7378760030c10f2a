// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    /// Watches regions (geofences) with Core Location's `CLMonitor`, which calls them conditions. Changes are queued,
    /// and made later in order.
    ///
    /// ``MonitorAdapter`` is the only implementation, and needs iOS 18. This protocol lets code that also runs on
    /// earlier versions hold one.
    @MainActor
    protocol ConditionMonitor: AnyObject {
        /// The regions that are watched, counting changes that are still queued. Nil until the monitor is open.
        var regionIDs: Set<Region.ID>? { get }
        /// Whether every queued change has been made.
        var isIdle: Bool { get }
        /// Called when the phone enters or leaves a region, and when iOS refuses to watch one.
        var sendEvent: (Event) -> Void { get set }
        /// Called when the monitor begins work, and again when it has none left.
        var didChangeIdleness: () -> Void { get set }

        /// Starts opening the monitor, unless that has been done. ``regionIDs`` is set once it is open.
        func open()
        /// Starts or ends the `CLServiceSession` that lets events come while the app is in the background. A session is
        /// held only while the location permission is "Always".
        ///
        /// - Parameter access: The location permission, or nil if the SDK is not running.
        func updateSession(for access: Conditions.LocationAccess?)
        func add(_ region: Region)
        func remove(_ id: Region.ID)
        func removeAll()
    }
#endif
