#if IOS_FRAMEWORKS
    import Foundation

    /// Runs work later on the main actor. The adapters use it to leave the queues on which Apple's frameworks call
    /// them.
    ///
    /// Work runs in the order of the calls, which `Task { @MainActor in … }` does not promise.
    func onMain(_ work: @escaping @MainActor @Sendable () -> Void) {
        DispatchQueue.main.async { MainActor.assumeIsolated(work) }
    }
#endif
