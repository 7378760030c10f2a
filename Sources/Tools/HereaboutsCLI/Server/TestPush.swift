import Foundation
import HereaboutsModel
import HereaboutsPush
import HereaboutsText
import HereaboutsWire

/// `hereabouts push`: sends one push to one phone, so that a developer can check the keys and ids that Apple's push
/// service, APNs, requires.
struct TestPush: Command {
    /// How long APNs may hold the push for a phone that is offline.
    private static let lifetimeSeconds = 300.0

    private static let sandboxOption = Option("--sandbox", summary: "The token is from a build that Xcode ran.")
    private static let silentOption = Option("--silent", summary: "Wake the app to look for deals, and show nothing.")
    private static let titleOption = Option("--title", "TEXT", summary: "What the alert says.")

    static let help = Help(
        name: "push",
        synopsis: "DEVICE_TOKEN [OPTIONS]",
        summary: "Send one test push, and explain any refusal",
        details: """
            It needs no database. It exits 0 if APNs accepted the push, which does not say that the phone has it.
            """,
        options: [sandboxOption, silentOption, titleOption] + APNsOptions.options,
        examples: [
            """
            hereabouts push 740f4707bebcf74f --sandbox --apns-key AuthKey_ABC123DEFG.p8 --apns-team DEF123GHIJ \
            --apns-topic org.example.reader
            """
        ])

    private let apnsOptions: APNsOptions
    private let deviceToken: String
    private let usesSandbox: Bool
    private let isSilent: Bool
    private let title: String

    init(_ arguments: Arguments) throws(UsageError) {
        guard arguments.operands.count == 1 else { throw UsageError("push needs one device token.") }
        apnsOptions = try APNsOptions(arguments)
        // Xcode's console prints a token in angle brackets, with spaces.
        deviceToken = arguments.operands[0].filter { !"<> ".contains($0) }
        usesSandbox = arguments.has(Self.sandboxOption)
        isSilent = arguments.has(Self.silentOption)
        title = arguments[Self.titleOption] ?? "Hereabouts"
    }

    func run() throws {
        let senders = try apnsOptions.makeSenders()
        guard let sender = usesSandbox ? senders.sandbox : senders.production else {
            throw UsageError("Push needs --apns-key, --apns-team and --apns-topic.")
        }

        let push = Push(token: deviceToken, message: message(at: Date()))
        // The closure is asked whether to go on sending. There is always one outcome for each push.
        let outcomes = sender.send([push], while: { true })
        let outcome = outcomes[0]
        // The `file` of an `InputError` names whatever is at fault, which here is the push.
        guard outcome == .accepted else { throw InputError(file: "the push", outcome.explanation) }
        try Console.print(outcome.explanation)
    }

    private func message(at now: Date) -> Push.Message {
        let story = Story(id: "test", title: title, blurb: "Pushes reach this phone.", places: [])
        // The silent push has the phone take a new location reading. `recalled` would list stopped deals, whose alerts
        // the phone is to clear.
        let content: DealPush.Content = isSilent ? .wake(usesCachedFix: false, recalled: []) : .alert(story, sent: now)
        let push = DealPush(content, expires: now + Self.lifetimeSeconds)
        // All tests share one collapse id, so a phone shows only the latest.
        return Push.Message(
            payload: push.payload, isSilent: isSilent, expires: push.expires, collapseID: "hereabouts.test")
    }
}
