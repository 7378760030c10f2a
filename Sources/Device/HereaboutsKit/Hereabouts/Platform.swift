import Foundation
import HereaboutsModel

/// A phone, as ``Hereabouts`` needs it: iOS, or the simulated one. Like the ports, it only translates.
@MainActor
package protocol Platform: AnyObject {
    var location: any LocationPort { get }
    var motion: any MotionPort { get }
    var clock: any ClockPort { get }
    var background: any BackgroundPort { get }
    var network: any NetworkPort { get }
    var notifier: any Notifier { get }
    /// Shared by every instance, so that none writes over another's edits.
    var notebook: NotebookFile { get }
    /// For what must be kept.
    var folder: URL { get }
    /// For what can be downloaded again.
    var cacheFolder: URL { get }
    /// Whether the app is in front, and the reader can see it.
    var isActive: Bool { get }

    /// Keeps the owner alive and sends it events, having stopped any other.
    func connect(_ owner: Hereabouts)
    /// Stops any other too, since the regions that were removed were its own.
    func disconnect(_ owner: Hereabouts)
    /// False while a port cannot answer yet. The owner is told to reconsider once all can.
    func getReady() -> Bool
    /// Removes those of our regions that the location port could not list yet.
    func releaseRegions()

    /// Runs the work then, if the app is awake. The result cancels it.
    func after(_ seconds: TimeInterval, _ work: @escaping @MainActor () -> Void) -> () -> Void
    /// Leads to the app's giving the owner a device token.
    func registerForPushes()

    func authorization(for permission: Permission) async -> Authorization
    /// Returns once the reader has answered, or at once if there is nothing to ask.
    func request(_ permission: Permission) async
    /// One position, apart from the engine's checks. It may be approximate.
    func locate() async -> Fix?
    /// Core Motion's readings for as long as the stream is held.
    func activities() -> AsyncStream<MotionActivity>
    /// What is wrong with the app's set-up or the phone's settings, apart from the permissions.
    func problems() async -> [Problem]
}

/// The notification centre, with what the runtime's own port has no need of.
@MainActor
package protocol Notifier: AnyObject {
    var mayNotify: Bool { get }

    /// Calls `failed` if the system refuses it.
    func post(_ story: Story, isSilent: Bool, afterSeconds: TimeInterval, failed: @escaping @MainActor () -> Void)
    func schedule(_ story: Story, at time: Date, failed: @escaping @MainActor () -> Void)
    /// Takes back stories' alerts.
    func remove(_ storyIDs: [String], isPendingOnly: Bool)
    /// Gives the ids of the stories whose location triggers have not fired.
    func pendingTriggers(then finish: @escaping @MainActor (Set<String>) -> Void)
    func addTrigger(for story: Story, failed: @escaping @MainActor () -> Void)
    func removeTriggers(of storyIDs: [String])
    /// Takes back all of ours, pending or delivered.
    func removeAll()
}
