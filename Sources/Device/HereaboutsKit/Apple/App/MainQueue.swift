// `IOS_FRAMEWORKS` is set on iOS, and on Linux, where stand-ins for Apple's frameworks let this code be tested.
#if IOS_FRAMEWORKS
    import Foundation

    /// Runs work later on the main actor. Apple's frameworks call the SDK back on queues of their own, and the SDK uses
    /// this function to get from there to the main queue.
    ///
    /// Work runs in the order of the calls, which `Task { @MainActor in … }` does not promise.
    func onMain(_ work: @escaping @MainActor @Sendable () -> Void) {
        DispatchQueue.main.async { MainActor.assumeIsolated(work) }
    }
#endif
