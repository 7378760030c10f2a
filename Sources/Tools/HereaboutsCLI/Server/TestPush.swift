import Foundation
import HereaboutsModel
import HereaboutsPush
import HereaboutsText
import HereaboutsWire

struct TestPush: Command {
    private static let sandbox = Option("--sandbox", summary: "The token is from a build that Xcode ran.")
    private static let silent = Option("--silent", summary: "Wake the app to look for deals, and show nothing.")
    private static let title = Option("--title", "TEXT", summary: "What the alert says.")

    static let help = Help(
        name: "push", synopsis: "DEVICE_TOKEN [OPTIONS]", summary: "Send one test push, and explain any refusal",
        details:
            "It needs no database. It exits 0 if APNs accepted the push, which does not say that the phone has it.",
        options: [sandbox, silent, title] + PushKeys.options,
        examples: [
            "hereabouts push 740f4707bebcf74f --sandbox --apns-key AuthKey_ABC123DEFG.p8 --apns-team DEF123GHIJ --apns-topic org.example.reader"
        ])

    private let arguments: Arguments
    private let keys: PushKeys

    init(_ arguments: Arguments) throws(UsageError) {
        guard arguments.operands.count == 1 else { throw UsageError("push needs one device token.") }
        (self.arguments, keys) = (arguments, try PushKeys(arguments))
    }

    func run() throws {
        let (senders, now, isSilent) = (try keys.senders(), Date(), arguments.has(Self.silent))
        guard let sender = arguments.has(Self.sandbox) ? senders.sandbox : senders.production else {
            throw UsageError("Push needs --apns-key, --apns-team and --apns-topic.")
        }
        let story = Story(
            id: "test", title: arguments[Self.title] ?? "Hereabouts", blurb: "Pushes reach this phone.", places: [])
        let push = DealPush(
            isSilent ? .wake(usesCachedFix: false, recalled: []) : .alert(story, sent: now), expires: now + 300)
        // Xcode's console prints a token in brackets, with spaces.
        let token = arguments.operands[0].filter { !"<> ".contains($0) }
        let outcome = sender.send([
            Push(
                token: token,
                message: Push.Message(
                    payload: push.payload, isSilent: isSilent, expires: push.expires, collapseID: "hereabouts.test"))
        ]) { true }[0]
        guard outcome == .accepted else { throw InputError(file: "the push", outcome.explanation) }
        try Console.print(outcome.explanation)
    }
}
