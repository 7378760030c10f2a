import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel

/// The GPS receiver.
struct Receiver {
    private let profile: PhoneProfile
    private var dice: Dice
    private var wander: Wander
    private var due: Int?
    private var lastDelivery = -1
    private(set) var isContinuous = false

    init(profile: PhoneProfile, dice: Dice) {
        (self.profile, self.dice) = (profile, dice)
        wander = Wander(dice: self.dice.split())
    }

    var isOn: Bool { due != nil }

    /// As on a phone, a request does nothing while the receiver is on.
    mutating func start(continuous: Bool, at now: Int) {
        due = due ?? max(now + profile.fixSeconds, lastDelivery + 1)
        isContinuous = isContinuous || continuous
    }

    mutating func stop() {
        (due, isContinuous) = (nil, false)
    }

    mutating func result(at now: Int, time: Date, on stretch: Trace.Stretch) -> Event? {
        guard let due, due <= now else { return nil }
        (self.due, lastDelivery) = (isContinuous ? now + 1 : nil, now)
        if dice.chance(profile.fixFailureRate) { return .locationFailed }
        let isUnderground = stretch.mode == .subway
        let sigma = isUnderground ? PhoneProfile.subwayErrorMeters : profile.gpsErrorMeters
        let speed = max((time > stretch.end ? 0 : stretch.speed) + dice.normalPair().x * PhoneProfile.speedNoise, 0)
        let position = wander.displace(stretch.position(at: time), sigmaMeters: sigma, at: now)
        return .located(Fix(time: time, position: position, sigmaMeters: sigma, speed: isUnderground ? nil : speed))
    }
}
