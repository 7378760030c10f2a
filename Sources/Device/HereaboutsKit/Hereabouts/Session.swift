import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// A runtime with its places. Erasing starts another.
@MainActor
struct Session {
    let runtime: Runtime
    let sync: PlaceSync?
    private var readingProblems: [Problem] = []

    init(_ configuration: Hereabouts.Configuration, on platform: any Platform, notifications: any NotificationPort) {
        let ports = Ports(
            location: platform.location, motion: platform.motion, notifications: notifications,
            storage: FileStorage(file: platform.folder.appendingPathComponent("state.json")), clock: platform.clock,
            background: platform.background)
        var stories: [Story] = []
        switch configuration.places.kind {
        case .synced(let source):
            let sync = PlaceSync(
                source: source, network: platform.network, cache: FileCache(folder: platform.cacheFolder))
            sync.offlineSeconds = configuration.offlineLimit.seconds
            sync.zone = platform.clock.timeZone
            (self.sync, runtime) = (sync, Runtime(sync: sync, ports: ports))
            return
        case .stories(let given): (stories, readingProblems) = (given, Self.faults(in: given))
        case .file(let url): (stories, readingProblems) = Self.read(url, zone: platform.clock.timeZone)
        }
        if stories.isEmpty, readingProblems.isEmpty { readingProblems = [.noPlaces] }
        (sync, runtime) = (nil, Runtime(library: Library(stories), ports: ports))
    }

    /// What is wrong with the source, as far as is known without asking it again.
    var problems: [Problem] {
        guard let sync else { return readingProblems }
        let (list, failure) = (
            sync.hostedList, sync.failure.map { Problem.sourceFailed($0, hasNothing: !sync.holdsAnything) }
        )
        return [failure, list?.stories.isEmpty == true ? .noPlaces : nil].compactMap { $0 }
            + (list?.warnings ?? []).prefix(20).map { .placeLeftOut("\($0)") }
    }

    private static func read(_ file: URL, zone: TimeZone) -> ([Story], [Problem]) {
        guard let data = try? Data(contentsOf: file, options: .mappedIfSafe) else {
            return ([], [.missingFile(file.lastPathComponent)])
        }
        do {
            let list = try PlaceList(geoJSON: data, name: file.lastPathComponent, zone: zone)
            return (list.stories, list.warnings.prefix(20).map { .placeLeftOut("\($0)") })
        } catch {
            return ([], [.unreadableFile(error)])
        }
    }

    private static func faults(in stories: [Story]) -> [Problem] {
        var ids: Set<String> = []
        let faults = stories.compactMap { story -> String? in
            guard ids.insert(story.id).inserted else { return "two stories have the id \(story.id.quoted)" }
            do {
                for place in story.places { try place.area.validate() }
                return nil
            } catch {
                return "story \(story.id.quoted): \(error)"
            }
        }
        return faults.prefix(20).map(Problem.placeLeftOut)
    }
}
