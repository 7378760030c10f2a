#if IOS_FRAMEWORKS
    import Foundation
    import HereaboutsText

    /// What the adapters take from the app's process rather than from a framework. Tests give them another.
    @MainActor
    package final class AppHost {
        package typealias Cancel = () -> Void

        static let current = AppHost()

        package var info: (String) -> Any? = { Bundle.main.object(forInfoDictionaryKey: $0) }
        package var folder = AppHost.folder(in: .applicationSupportDirectory)
        package var cacheFolder = AppHost.folder(in: .cachesDirectory)
        package var now: () -> Date = { Date() }
        package var timeZone: () -> TimeZone = { .current }
        package var download: (Download, @escaping Downloader.Completion) -> Void = {
            Downloader.shared.get($0, completion: $1)
        }
        package var schedule: (Date, @escaping @MainActor () -> Void) -> Cancel = { time, work in
            let task = Task { @MainActor in
                // This clock goes on while the phone sleeps. `Task.sleep(for:)` is reported to abort in optimised builds.
                let seconds = min(max(0, time.timeIntervalSinceNow), 86_400)
                try await ContinuousClock().sleep(until: .now + .seconds(seconds), tolerance: nil)
                if !Task.isCancelled { work() }
            }
            return { task.cancel() }
        }

        /// Regions and files belong to the whole app, so one instance has them at a time.
        package var running: Hereabouts?
        lazy var notebook = NotebookFile(in: folder)
        /// A second monitor of one name would crash the app.
        var monitor: (any RegionWatcher)?

        package init() {}

        /// Whether the monitor has done all that it was asked.
        package var isSettled: Bool { monitor?.isSettled ?? true }

        func has(_ key: PurposeKey) -> Bool { (info(key.rawValue) as? String)?.trimmed.isEmpty == false }

        func after(_ seconds: TimeInterval, _ work: @escaping @MainActor () -> Void) -> Cancel {
            schedule(now() + seconds, work)
        }

        private nonisolated static func folder(in directory: FileManager.SearchPathDirectory) -> URL {
            (FileManager.default.urls(for: directory, in: .userDomainMask).first
                ?? FileManager.default.temporaryDirectory)
                .appendingPathComponent("Hereabouts", isDirectory: true)
        }
    }

    /// The Info.plist keys that hold the words of iOS's prompts.
    enum PurposeKey: String, CaseIterable {
        case location = "NSLocationWhenInUseUsageDescription"
        case backgroundLocation = "NSLocationAlwaysAndWhenInUseUsageDescription"
        case motion = "NSMotionUsageDescription"
    }

    /// Runs later on the main actor, in the order of the calls, which tasks do not promise.
    func onMain(_ work: @escaping @MainActor @Sendable () -> Void) {
        DispatchQueue.main.async { MainActor.assumeIsolated(work) }
    }
#endif
