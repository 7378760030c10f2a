import Foundation
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import Synchronization

/// Tests that the server keeps its promises about pushes under stress, for `make bench-push`.
///
/// It publishes 300 deals in an hour to the installs of the ``City``, some of which have been deleted. It kills the
/// server again and again as it sends. The pushes go to a stand-in for Apple's push service, APNs, and
/// ``LunchHourJudge`` then judges them. Time is simulated, and moves on a minute whenever the server has nothing to do.
final class LunchHour {
    private static let dealsPerMinute = 5
    private static let publishingMinutes = 60
    /// Long enough for the last deal to end.
    private static let totalMinutes = 150
    /// One install in this many has been deleted, so that APNs refuses its token.
    private static let deletedInstallSpacing = 33
    private static let minutesBetweenKills = 15
    /// How many pushes arrive between planning a kill and carrying it out.
    private static let pushesBeforeKill = 500...5000
    /// The simulated time for which a killed server is down, which brings the end of its claims on pushes nearer.
    private static let downtimeSeconds = 5.0
    /// The real time between looks at whether the server has finished.
    private static let pollingSeconds = 0.02

    private let workspace: Workspace
    private let clock: SharedClock
    private let database: Database
    private let receiver: PushReceiver
    private let server: LunchHourServer
    private var serverProcess: Process
    private var dice = Dice(seed: 2)
    private var deals: [LunchDeal] = []
    private var killCount = 0

    static func figures() throws -> [Figure] {
        note("a lunch hour")
        let workspace = try Workspace()
        let clock = try SharedClock(in: workspace.path)
        clock.now = City.openingTime

        let receiver = PushReceiver()
        let apns = try startAPNs(clock: clock, receiver: receiver)
        defer { apns.stop() }
        let server = try LunchHourServer(in: workspace, sendingTo: apns)
        let database = try Database(folder: server.databaseFolder)
        let installs = try City.registerInstalls(in: database)

        let lunchHour = try LunchHour(
            starting: server, in: workspace, clock: clock, database: database, receiver: receiver)
        defer { kill(lunchHour.serverProcess.processIdentifier, SIGKILL) }
        for minute in 0..<totalMinutes {
            try lunchHour.play(minute: minute)
        }

        let judge = LunchHourJudge(
            deals: lunchHour.deals, installs: installs, pushes: receiver.pushes, killCount: lunchHour.killCount)
        return try judge.figures(database: database)
    }

    private static func startAPNs(clock: SharedClock, receiver: PushReceiver) throws -> APNsStandIn {
        let apns = try APNsStandIn { clock.now }
        // The server forgets a refused token only if the install has not registered since it was deleted.
        let deletionTime = City.openingTime + 1
        apns.state.withLock { state in
            for number in stride(from: 0, to: City.installCount, by: deletedInstallSpacing) {
                state.devices[City.deviceToken(ofInstall: number)] = .uninstalled(noticed: deletionTime)
            }
            state.onAccept = { receiver.receive($0) }
        }
        return apns
    }

    private init(
        starting server: LunchHourServer, in workspace: Workspace, clock: SharedClock, database: Database,
        receiver: PushReceiver
    ) throws {
        self.server = server
        self.workspace = workspace
        self.clock = clock
        self.database = database
        self.receiver = receiver
        serverProcess = try server.start(in: workspace)
    }

    private func play(minute: Int) throws {
        let dealCount = minute < Self.publishingMinutes ? Self.dealsPerMinute : 0
        let newDeals = (0..<dealCount).map { LunchDeal(id: "d\(minute)-\($0)", publishedAt: clock.now, &dice) }
        try publish(newDeals)

        if minute.isMultiple(of: Self.minutesBetweenKills) {
            receiver.planKill(of: serverProcess, afterPushes: dice.pick(Self.pushesBeforeKill))
        }
        clock.now += Seconds.perMinute
        try waitUntilServerIsIdle()
    }

    private func publish(_ newDeals: [LunchDeal]) throws {
        try database.edit(at: clock.now) { edit in
            for deal in newDeals {
                try edit.save(deal.story, as: .published, by: .person)
            }
        }
        deals += newDeals
    }

    /// Starts the server again whenever it is found to have been killed.
    private func waitUntilServerIsIdle() throws {
        while try database.read({ try $0.hasPushWork(at: clock.now) }) {
            Thread.sleep(forTimeInterval: Self.pollingSeconds)
            if !serverProcess.isRunning {
                killCount += 1
                clock.now += Self.downtimeSeconds
                serverProcess = try server.start(in: workspace)
            }
        }
    }
}
