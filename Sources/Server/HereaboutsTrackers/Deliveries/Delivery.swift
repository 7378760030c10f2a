import Foundation
import HereaboutsFetch
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// An alert in the queue for a tracker's ntfy topic or webhook. ``DeliveryJob`` sends it.
struct Delivery: Sendable {
    /// Why a delivery failed, and what follows from that.
    struct Failure {
        let cause: String
        /// Whether trying again would only be refused again.
        var isFinal = false
        /// Set if the refusal was for the rate. It is zero if the server did not say how long to wait.
        var rateLimitSeconds: TimeInterval?
    }

    private static let timeoutSeconds = 10.0
    private static let largestAnswerBytes = 1 << 20
    /// ntfy refuses a long message, so the text is cut to this many characters.
    private static let longestNtfyMessage = 900
    /// How much of ntfy's own error message is kept, in characters.
    private static let longestQuote = 200

    let id: String
    let trackerName: String
    let options: Tracker.Options
    let storyID: String
    /// The place of the story that the person is at.
    let placeID: String?
    /// How many tries have failed.
    let attempts: Int
    let expires: Date

    /// Sends the alert, and waits for the answer. Returns nil if it was delivered.
    func send(_ story: Story, at now: Date) -> Failure? {
        switch options.channel {
        case .ntfy: sendToNtfy(story, at: now)
        case .webhook: sendToWebhook(story, at: now)
        }
    }

    /// ntfy takes JSON at its root, with the topic in the body.
    private func sendToNtfy(_ story: Story, at now: Date) -> Failure? {
        let title = story.alertTitle(at: now, locale: .fixedEnglish)
        let blurb = story.head["blurb"]?.text
        // An empty message would read "triggered", so a story with no blurb has its title there.
        let message = String((blurb ?? title).unicodeScalars.prefix(Self.longestNtfyMessage))
        let body: JSONValue = [
            "topic": options.url.lastPathComponent, "title": blurb == nil ? nil : title, "message": message,
            "click": story.link?.absoluteString,
        ]
        let headerLines = options.secret.map { ["Authorization: Bearer \($0)"] } ?? []
        return post(body.bytes, to: options.url.deletingLastPathComponent(), headerLines: headerLines)
    }

    /// The body and the headers are as the Standard Webhooks specification has them.
    private func sendToWebhook(_ story: Story, at now: Date) -> Failure? {
        let data: JSONValue = ["tracker": trackerName, "story": story.head]
        let event: JSONValue = ["type": story.isDeal ? "deal" : "story", "timestamp": now, "data": data]
        let body = event.bytes

        let timestamp = Int(now.timeIntervalSince1970)
        let signature = Sodium.hmacSHA256(of: Array("\(id).\(timestamp).".utf8) + body, key: options.signingKey)
        let headerLines = [
            "webhook-id: \(id)", "webhook-timestamp: \(timestamp)",
            "webhook-signature: v1,\(Data(signature).base64EncodedString())",
        ]
        return post(body, to: options.url, headerLines: headerLines)
    }

    private func post(_ body: [UInt8], to url: URL, headerLines: [String]) -> Failure? {
        var fetcher = Fetcher()
        // The operator named the address, so it may be a private one.
        fetcher.allowsPrivateAddresses = true
        fetcher.seconds = Self.timeoutSeconds
        fetcher.largestBytes = Self.largestAnswerBytes
        fetcher.headerLines = headerLines
        do {
            let answer = try fetcher.fetch(url, posting: ("application/json", Data(body)), keeping: ["retry-after"])
            return (200..<300).contains(answer.status) ? nil : failure(for: answer)
        } catch {
            return Failure(cause: error.description)
        }
    }

    private func failure(for answer: Fetcher.Answer) -> Failure {
        let cause = "it answered with the status \(answer.status)"
        let rateLimitSeconds = answer.status == 429 ? answer.retryAfter ?? 0 : nil
        guard options.channel == .ntfy else { return Failure(cause: cause, rateLimitSeconds: rateLimitSeconds) }

        let reason = (try? JSONValue(answer.body))?["error"]?.text
        let quote = reason.map { ": \($0.prefix(Self.longestQuote).printable)" } ?? ""
        // Of the client errors, only a time-out and a rate limit can pass.
        let isFinal = (400..<500).contains(answer.status) && ![408, 429].contains(answer.status)
        return Failure(cause: cause + quote, isFinal: isFinal, rateLimitSeconds: rateLimitSeconds)
    }
}
