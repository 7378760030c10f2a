import Foundation
@_exported import HereaboutsKit
import HereaboutsModel
import HereaboutsText

/// A simulated iPhone for an app's own tests. The real SDK runs on it, with no waiting and no prompts.
///
/// ```swift
/// let phone = TestPhone(on: Outing(from: home).walk(to: market))
/// let hereabouts = phone.install(Hereabouts.Configuration(places: .stories([story])))
/// hereabouts.start()
/// phone.run()
/// #expect(phone.notifications.map(\.id) == [story.id])
/// ```
///
/// The same outing, behaviour and seed give the same run. System location triggers are not simulated.
@MainActor
public final class TestPhone {
    /// How well the phone behaves.
    public struct Behavior: Sendable {
        /// No error and no delay: a test of logic.
        public static let ideal = Behavior(profile: .ideal)
        /// Late, lost and repeated events at the rates that field studies suggest.
        public static let typical = Behavior(profile: .typical)
        /// A bad day in a city of tall buildings.
        public static let harsh = Behavior(profile: .harsh)

        fileprivate let profile: PhoneProfile
    }

    private let platform: SimulatedPlatform
    /// As iOS's platform does, the phone keeps a started instance alive.
    private var running: Hereabouts?

    /// Creates a phone at the start of an outing, with every permission granted.
    public init(on outing: Outing, behavior: Behavior = .ideal, timeZone: TimeZone = .gmt, seed: UInt64 = 1) {
        platform = SimulatedPlatform(trace: outing.trace, profile: behavior.profile, seed: seed)
        platform.phone.timeZone = timeZone
        platform.keep = { [weak self] in self?.running = $0 }
    }

    /// The stories that were shown as notifications, oldest first.
    public var notifications: [Story] { platform.notifications.map(\.story) }

    /// The notifications that are still in the notification centre. That of a withdrawn or corrected story is taken back.
    public var deliveredNotifications: [Story] { platform.delivered }

    package var folder: URL { platform.folder }
    package var phone: SimulatedPhone { platform.phone }
    package var timedNotifications: [(time: Date, story: Story)] { platform.notifications }
    package var pushResults: [PushResult] { platform.pushResults }
    package var deviceToken: String { platform.deviceToken.map { String(format: "%02x", $0) }.joined() }

    package func receive(push payload: JSONValue) { platform.receive(push: payload) }

    /// Where each permission stands. One that is `notAsked` is granted when the app asks.
    public var permissions: [Permission: Authorization] {
        get { platform.permissions }
        set { platform.permissions = newValue }
    }

    /// Makes an instance that lives on this phone, and opens the app for 30 seconds. Call `start()` on it as the app does.
    public func install(_ configuration: Hereabouts.Configuration) -> Hereabouts {
        openApp()
        let hereabouts = Hereabouts(configuration, on: platform)
        platform.installed = hereabouts
        return hereabouts
    }

    /// Lets time pass, to the end of the outing unless told how much.
    public func run(for duration: Duration? = nil) { platform.run(seconds: duration?.seconds) }

    /// The reader brings the app to the front, and leaves it there for a while.
    public func openApp(for duration: Duration = .seconds(30)) {
        platform.phone.open(forSeconds: Int(min(max(duration.seconds, 0), 1e9)))
    }

    /// The reader taps a story's notification.
    public func tap(_ story: Story) {
        openApp()
        platform.installed?.respond(.open, to: story)
    }

    /// The reader chooses "read later" on a story's notification.
    public func readLater(_ story: Story) { platform.installed?.respond(.readLater, to: story) }

    /// The reader chooses "mute this topic" on a story's notification.
    public func mute(_ story: Story) { platform.installed?.respond(.mute, to: story) }
}
