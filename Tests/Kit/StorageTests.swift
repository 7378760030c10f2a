import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsKit
import Testing

/// The file in which the engine's state is kept between launches.
@Suite struct StorageTests {
    private let scratch: Scratch
    /// Its folder does not exist until the first save.
    private let storage: FileStorage

    init() throws {
        scratch = try Scratch()
        storage = FileStorage(file: scratch["new/state.json"])
    }

    /// What a phone with format 1 has on its disk. The fixture must never be made again.
    private func releasedState() throws -> Data {
        try Data(contentsOf: URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/state-1.json")))
    }

    @Test func aMissingFileIsAFirstRunAndASavedOneLoads() throws {
        #expect(try storage.load() == nil)
        try storage.save(SavedState())
        #expect(try storage.load() == SavedState())
    }

    @Test func anEmptyFileIsDamagedAndCanBeSetAside() throws {
        try scratch.write("new/state.json", "")
        expectError("damaged") { try storage.load() as Any }

        try storage.setAsideDamagedState()
        #expect(try scratch.read("new/state.json.damaged") == "")
    }

    @Test func aFileThatCannotBeReadIsNoFirstRun() {
        let folderInPlaceOfFile = FileStorage(file: scratch.url)
        expectError("cannot be read") { try folderInPlaceOfFile.load() as Any }
    }

    @Test func aStateOfFormat1IsWrittenBackUnchanged() throws {
        let released = try releasedState()
        let written = try SavedState(decoding: released).encoded()

        let writtenJSON = try #require(try JSONSerialization.jsonObject(with: written) as? NSDictionary)
        let releasedJSON = try JSONSerialization.jsonObject(with: released) as? NSDictionary
        #expect(writtenJSON == releasedJSON)
    }

    @Test func aStateOfFormat1RemembersWhatWasTold() throws {
        let state = try SavedState(decoding: releasedState()).engine
        let toldBefore = Story.at(0, id: "elfreths-alley")
        let catalog = Catalog([toldBefore, .at(0, id: "new")])

        var script = Script([], at: .noon + 86_400)
        script.engine = Engine(catalog: catalog, settings: Settings(policy: .unlimited), state: state)
        script.wake(by: .launched(regions: state.regions.map(\.id)), at: .home, after: 600)
        #expect(script.alerts == ["new"])
    }
}
