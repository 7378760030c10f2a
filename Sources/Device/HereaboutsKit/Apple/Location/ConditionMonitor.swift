#if IOS_FRAMEWORKS
    /// Watches regions with `CLMonitor`, which calls them conditions.
    ///
    /// ``MonitorAdapter`` is the only implementation, and needs iOS 18. This protocol lets code that also runs on
    /// earlier versions hold one.
    @MainActor
    protocol ConditionMonitor: AnyObject {
        /// The regions that are watched, counting changes that are still queued. Nil until the monitor is open.
        var regionIDs: Set<Region.ID>? { get }
        /// Whether every queued change has been made.
        var isIdle: Bool { get }
        /// Takes each entry, exit and failure.
        var sendEvent: (Event) -> Void { get set }
        /// Called when the monitor begins work, and again when it has none left.
        var didChangeIdleness: () -> Void { get set }

        /// Starts opening the monitor, unless that has been done. ``regionIDs`` is set once it is open.
        func open()
        /// Takes or gives up the service session that the location permission allows.
        ///
        /// - Parameter access: Nil if the SDK is not running.
        func updateSession(for access: Conditions.LocationAccess?)
        func add(_ region: Region)
        func remove(_ id: Region.ID)
        func removeAll()
    }
#endif
