import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import Testing

@Suite struct StorageTests {
    @Test func onlyAMissingFileIsAFirstRun() throws {
        let scratch = try Scratch()
        let (storage, state) = (FileStorage(file: scratch["new/state.json"]), SavedState())
        #expect(try storage.load() == nil)
        try storage.save(state)
        #expect(try storage.load() == state)
        try scratch.write("new/state.json", "")
        expectError("damaged") { try storage.load() as Any }
        try storage.setAsideDamagedState()
        #expect(try scratch.read("new/state.json.damaged") == "")
        expectError("cannot be read") { try FileStorage(file: scratch["new"]).load() as Any }
    }

    /// The fixture is what a phone with format 1 has on its disk. It is never to be made again.
    @Test func aStateOfFormat1OpensWhole() throws {
        let data = try Data(contentsOf: URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/state-1.json")))
        let saved = try SavedState(decoding: data)
        #expect(
            try JSONSerialization.jsonObject(with: saved.encoded()) as? NSDictionary == JSONSerialization.jsonObject(
                with: data) as? NSDictionary)
        var script = Script([], at: .noon + 86_400)
        script.engine = Engine(
            catalog: Catalog([.at(0, id: "elfreths-alley"), .at(0, id: "new")]), settings: Settings(policy: .unlimited),
            state: saved.engine)
        script.wake(by: .launched(regions: saved.engine.regions.map(\.id)), at: .home, after: 600)
        #expect(script.alerts == ["new"])
    }
}
