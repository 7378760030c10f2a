import Foundation
import HereaboutsWire

/// What came of a push, as iOS wants to know.
package enum PushResult: Sendable {
    /// Something was downloaded or told.
    case newData
    /// There was nothing new, or the push had expired.
    case noData
    /// The push was malformed, or the download or the fix did not come in time.
    case failed
}

/// One push, from its arrival to the one call of its completion.
@MainActor
final class PushHandling {
    /// iOS allows 30, counted from before the app's launch.
    private static let longestSeconds = 24.0

    private let push: DealPush
    private let errand = UUID()
    private var completion: (@MainActor (PushResult) -> Void)?
    private var cancelDeadline: () -> Void = {}
    /// How many new downloads there had been when the work began.
    private var novelties: Int?
    private var hasTold = false
    private var needsFix = false
    private var isBeginning = false

    init(_ push: DealPush, for owner: Hereabouts, completion: @escaping @MainActor (PushResult) -> Void) {
        (self.push, self.completion) = (push, completion)
        owner.session.runtime.errands.insert(errand)
        cancelDeadline = owner.platform.after(Self.longestSeconds) { [self, weak owner] in
            finish(hasTold ? .newData : .failed, owner)
        }
    }

    var isFinished: Bool { completion == nil }

    func note(_ step: Step) {
        if case .located = step.event { needsFix = false }
        hasTold =
            hasTold
            || step.effects.contains {
                if case .decide(let decision) = $0 { decision.outcome == .alerted } else { false }
            }
    }

    /// Takes the next step, if the runtime is ready for it.
    func advance(_ owner: Hereabouts) {
        let runtime = owner.session.runtime
        guard !isFinished else { return }
        guard owner.isStarted, owner.takesDeals || !owner.notebook.isOpen else { return finish(.noData, owner) }
        guard let engine = runtime.engine else { return }
        if novelties == nil {
            novelties = owner.session.sync?.novelties ?? 0
            return begin(owner, canLocate: engine.state.conditions.canLocate)
        }
        guard runtime.isIdle, !isBeginning else { return }
        let hasNews = hasTold || owner.session.sync?.novelties ?? 0 != novelties
        finish(
            hasTold
                ? .newData : needsFix || owner.session.sync?.failure != nil ? .failed : hasNews ? .newData : .noData,
            owner)
    }

    func finish(_ result: PushResult, _ owner: Hereabouts?) {
        guard let completion else { return }
        self.completion = nil
        cancelDeadline()
        cancelDeadline = {}
        completion(result)
        owner?.session.runtime.errands.remove(errand)
    }

    private func begin(_ owner: Hereabouts, canLocate: Bool) {
        isBeginning = true
        switch push.content {
        case .alert(let story, let sent):
            owner.notePush(of: story, sent: sent)
            return finish(.newData, owner)
        case .wake(let usesCachedFix, let recalled):
            owner.platform.notifier.remove(recalled, isPendingOnly: false)
            if let story = owner.session.runtime.engine?.state.scheduledStoryID, recalled.contains(story) {
                owner.receive(.markedTold(stories: [story]))
            }
            guard push.expires > owner.platform.clock.now else { return finish(.noData, owner) }
            needsFix = canLocate && !usesCachedFix
            owner.session.runtime.answerPush(usesCachedFix: usesCachedFix)
        }
        isBeginning = false
        advance(owner)
    }
}
