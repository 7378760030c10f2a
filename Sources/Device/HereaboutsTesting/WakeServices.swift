import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel

/// The significant-change service: a rough fix after some hundreds of metres, and at most every few minutes.
struct SignificantChanges {
    private let profile: PhoneProfile
    private var dice: Dice
    private var last: (position: UnitVector, second: Int, nextChord: Double, fix: Fix)?

    init(profile: PhoneProfile, dice: Dice) {
        (self.profile, self.dice) = (profile, dice)
    }

    /// What starting the service gives at once: the last fix, however old.
    var cachedFix: Fix? { last?.fix }

    mutating func advance(to now: Int, truth: UnitVector, time: Date) -> Fix? {
        if let last {
            guard now - last.second >= profile.significantSeconds,
                truth.squaredChord(to: last.position) >= last.nextChord
            else { return nil }
        }
        let sigma = profile.significantErrorMeters
        let fix = Fix(time: time, position: truth.displaced(by: dice.normalPair() * sigma), sigmaMeters: sigma)
        last = (truth, now, pow(Earth.chord(underMeters: dice.uniform(profile.significantMeters)), 2), fix)
        return fix
    }
}

/// The visit service. A visit is five minutes within 100 m of one point, and each end of it is reported minutes late.
struct VisitDetector {
    private static let leastSeconds = 300
    private static let squaredChord = pow(Earth.chord(underMeters: 100), 2)

    private var dice: Dice
    private var anchor: (position: UnitVector, second: Int)?
    private var isVisiting = false
    private var pending: [(due: Int, isArrival: Bool)] = []

    init(dice: Dice) {
        self.dice = dice
    }

    mutating func advance(to now: Int, truth: UnitVector) -> Event? {
        if let anchor, truth.squaredChord(to: anchor.position) <= Self.squaredChord {
            if !isVisiting, now - anchor.second >= Self.leastSeconds {
                isVisiting = true
                pending.append((anchor.second + Int(dice.uniform(PhoneProfile.visitDelaySeconds)), true))
            }
        } else {
            if isVisiting { pending.append((now + Int(dice.uniform(PhoneProfile.visitDelaySeconds)), false)) }
            (anchor, isVisiting) = ((truth, now), false)
        }
        guard let first = pending.first, first.due <= now else { return nil }
        return .visited(isArrival: pending.removeFirst().isArrival)
    }
}

/// Silent pushes: late, lossy and rationed, and a newer one replaces one that is still held.
struct PushService {
    private let profile: PhoneProfile
    private var dice: Dice
    private var due: Int?
    private var handled: [Int] = []

    init(profile: PhoneProfile, dice: Dice) {
        (self.profile, self.dice) = (profile, dice)
    }

    /// Returns false if it is lost.
    mutating func send(at now: Int) -> Bool {
        guard !dice.chance(profile.lostPushRate) else { return false }
        due = now + Int(dice.seconds(profile.pushDelay))
        return true
    }

    mutating func discard() { due = nil }

    /// Whether a push is handed to the app in this second.
    mutating func advance(to now: Int) -> Bool {
        guard let due, due <= now else { return false }
        handled.removeAll { now - $0 >= 3600 }
        guard handled.count < profile.pushesPerHour else { return false }
        handled.append(now)
        self.due = nil
        return true
    }
}

extension Fix {
    /// A circle of 1.5 σ holds two thirds of a two-dimensional normal error. No phone claims better than 5 m.
    init(time: Date, position: UnitVector, sigmaMeters: Double, speed: Double? = nil) {
        self.init(time: time, coordinate: position.coordinate, accuracyMeters: max(1.5 * sigmaMeters, 5), speed: speed)
    }
}
