import Foundation
import HereaboutsJournal
import HereaboutsModel
import HereaboutsStorage
import HereaboutsTesting
import Testing

@testable import HereaboutsEngine
@testable import HereaboutsKit

/// The limits of docs/limits.md that no command reaches, each tried just past its value.
@MainActor @Suite struct BoundsTests {
    private final class Pages: NetworkPort {
        func get(_ download: Download, completion: @escaping (Download.Reply?) -> Void) {
            let number = download.url.path.hasSuffix("-2.json") ? 2 : 1
            let page = #"{"version":1,"stories":[],"page":\#(number),"pages":2,"edition":"a"}"#
            completion(
                Download.Reply(
                    status: 200, body: Data(page.padding(toLength: 100 * number, withPad: " ", startingAt: 0).utf8)))
        }
    }

    @Test func theOldestOf20001StoriesAnd201ReadingsGo() {
        var (ledger, log) = (Ledger(), ActivityLog())
        ledger.mark(["first"], at: .noon)
        ledger.mark((2...20_000).map(String.init), at: .noon + 1)
        #expect(ledger.timeTold("first") != nil)
        ledger.mark(["last"], at: .noon + 2)
        #expect(ledger.timeTold("first") == nil && ledger.timeTold("last") != nil)
        log.add(
            (0...200).map { MotionActivity(start: .noon + Double($0), flags: $0 % 2 == 0 ? .walking : .cycling) },
            at: .noon + 300)
        #expect(log.spans(until: .noon + 300).map(\.start).first == .noon + 1)
    }

    @Test func only100EventsWaitForTheFirstUnlock() {
        let rig = Rig([.at(400)], .fromHome.wait(600)).run(to: 100)
        rig.phone.restart()
        for number in 0...100 { rig.phone.wake(with: .exited("host.\(number)")) }
        rig.phone.unlock()
        let events = rig.run(to: 200).steps.map(\.event)
        #expect(!events.contains(.exited("host.0")) && events.contains(.exited("host.2")))
    }

    @Test func theNotebookKeeps100AlertsAnd200Decisions() {
        var notebook = Notebook()
        for number in 0...100 { notebook.note(.at(0, id: "\(number)"), toldAt: .noon) }
        notebook.note(
            (0...200).map { Decision(.held, PlaceKey(story: "\($0)", place: ""), because: .muted, at: .noon) })
        #expect(notebook.history.last?.story.story.id == "1" && notebook.decisions.last?.key.story == "1")
    }

    @Test func theCacheKeeps2000EntriesAndATileMayNotOutgrowIt() throws {
        let (scratch, source) = (try Scratch(), Source.tiles(try #require(URL(string: "https://example.org"))))
        let shelf = Shelf(cache: FileCache(folder: scratch.url), source: source, limitBytes: 300)
        let tiles = (0...2000).compactMap { Tile(row: 1440, column: $0).map(Resource.tile) }
        for (number, tile) in tiles.enumerated() {
            _ = shelf.put(
                Data(), as: tile, Shelf.Entry(bytes: 0, checked: .noon + Double(number), due: .noon), wanted: [])
        }
        #expect(shelf.index.entries.count == 2000 && shelf.index.entries[tiles[0].name] == nil)
        var refusals: [Bool] = []
        for limit in [300, 299] {
            Fetch(resource: tiles[0], source: source, network: Pages(), limitBytes: limit).start(etag: nil) {
                refusals.append({ if case .failed = $0 { true } else { false } }($0))
            }
        }
        #expect(refusals == [false, true])
    }

    @Test func aFullRecordingStopsAndAnOversizeJournalIsRefused() throws {
        let scratch = try Scratch()
        for (name, size) in [("recording", 32 << 20), ("journal", 128 << 20 + 1)] {
            try scratch.write(name, "")
            try FileHandle(forWritingTo: scratch[name]).truncate(atOffset: UInt64(size))
        }
        let recorder = Recorder(file: scratch["recording"])
        recorder.needsContext = false
        recorder.write(Step(time: .noon, event: .foregrounded, effects: []))
        #expect(recorder.hasFailed)
        #expect(throws: StorageError.damaged("it is larger than 128 MB")) {
            try Journal(contentsOf: scratch["journal"])
        }
    }
}
