/// The pushes of one call to ``APNsClient/send(_:while:)``, and how far each has got. It does no I/O.
///
/// A push is known by its index in ``pushes``. It waits in a queue, is then in flight on an HTTP/2 stream, and at last
/// has an outcome. A push that APNs certainly did not act on may go back to the queue. APNs is Apple's push service.
struct PushBatch {
    /// Limits the retrying of pushes whose streams APNs refused to process. The whole batch has one budget of streams
    /// that close with no answer, which is this number times its count of pushes. After that a refused push stays
    /// `unsent`.
    private static let mostUnansweredStreamsPerPush = 3
    /// The reasons for which APNs refuses every push, but which a new connection may cure.
    ///
    /// - The provider token, which proves who is sending, has expired. APNs limits how often a connection may change
    ///   that token, but a new connection may begin with a new one.
    /// - The token is signed with a different key from the one that the connection has used so far.
    /// - The connection has been idle for too long.
    private static let reasonsCuredByReconnecting = ["ExpiredProviderToken", "UnrelatedKeyIdInToken", "IdleTimeout"]
    /// The HTTP status of a server that is unavailable or shutting down.
    private static let serviceUnavailable = 503

    let pushes: [Push]
    /// One for each push, in the same order. Each starts as `unsent`.
    private(set) var outcomes: [PushOutcome]
    /// How many responses APNs has given, whether it accepted the pushes or not.
    private(set) var answerCount = 0
    /// Whether the client must start nothing more on its present connection. The client clears this once it has dropped
    /// that connection.
    var needsNewConnection = false

    private var waitingIndices: ArraySlice<Int>
    private var inFlightIndicesByStream: [Int32: Int] = [:]
    /// How many streams have closed with no response.
    private var unansweredStreamCount = 0
    /// The reasons for which a new connection has been tried already.
    private var reasonsReconnectedFor: Set<String> = []

    init(_ pushes: [Push]) {
        self.pushes = pushes
        outcomes = Array(repeating: .unsent, count: pushes.count)
        waitingIndices = ArraySlice(pushes.indices)
    }

    var hasWaitingPushes: Bool { !waitingIndices.isEmpty }

    var inFlightCount: Int { inFlightIndicesByStream.count }

    /// Takes the first push out of the queue. Nil if none is waiting.
    mutating func takeNextWaiting() -> Int? {
        waitingIndices.popFirst()
    }

    mutating func requeue(_ index: Int) {
        waitingIndices.append(index)
    }

    mutating func markInFlight(_ index: Int, on stream: Int32) {
        inFlightIndicesByStream[stream] = index
    }

    mutating func setOutcome(_ outcome: PushOutcome, at index: Int) {
        outcomes[index] = outcome
    }

    /// Gives up on every push that is still waiting, because none can succeed for now.
    mutating func halt(because reason: String) {
        for index in waitingIndices {
            outcomes[index] = .halted(reason)
        }
        waitingIndices = []
    }

    /// Stops waiting for the pushes in flight, whose connection has ended. They may or may not arrive.
    mutating func abandonPushesInFlight() {
        for index in inFlightIndicesByStream.values {
            outcomes[index] = .unknown
        }
        inFlightIndicesByStream = [:]
    }

    /// Records how a push's stream has closed.
    ///
    /// - Parameters:
    ///   - stream: The stream's id.
    ///   - response: What APNs sent on the stream, which may be nothing.
    ///   - wasRefused: Whether APNs said that it did not process the request.
    ///   - renewProviderToken: Called if the push is to be retried with a new provider token.
    mutating func finish(stream: Int32, response: HTTP2Message, wasRefused: Bool, renewProviderToken: () -> Void) {
        guard let index = inFlightIndicesByStream.removeValue(forKey: stream) else { return }
        guard response.hasStatus else {
            finishUnanswered(index, wasRefused: wasRefused)
            return
        }

        answerCount += 1
        if response.status == Self.serviceUnavailable {
            needsNewConnection = true
        }

        let outcome = PushOutcome(status: response.status, body: response.body)
        guard case .halted(let reason) = outcome else {
            outcomes[index] = outcome
            return
        }
        // The outcome `halted` means that APNs objects to the sender or its connection, and not to this push. So the
        // push rejoins the queue, to be retried or given up on with the others.
        requeue(index)
        reconnectOrHalt(because: reason, renewProviderToken: renewProviderToken)
    }

    private mutating func finishUnanswered(_ index: Int, wasRefused: Bool) {
        unansweredStreamCount += 1
        guard wasRefused else {
            outcomes[index] = .unknown
            return
        }
        if unansweredStreamCount <= Self.mostUnansweredStreamsPerPush * pushes.count {
            requeue(index)
        }
    }

    /// Gives each curable reason one more try, on a new connection. Any other reason halts the batch.
    private mutating func reconnectOrHalt(because reason: String, renewProviderToken: () -> Void) {
        guard Self.reasonsCuredByReconnecting.contains(reason) else {
            halt(because: reason)
            return
        }
        let isFirstTime = reasonsReconnectedFor.insert(reason).inserted
        // If a new connection is due already, this is only another answer from the old one, and not a second failure.
        guard isFirstTime || needsNewConnection else {
            halt(because: reason)
            return
        }
        if reason == "ExpiredProviderToken" {
            renewProviderToken()
        }
        needsNewConnection = true
    }
}
