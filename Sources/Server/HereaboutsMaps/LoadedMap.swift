import HereaboutsCartography
import HereaboutsGazetteer
import HereaboutsOSM
import Synchronization

/// The local map that is in use, open for reading.
package final class LoadedMap: Sendable {
    package let map: LocalMap
    /// How the database knows this map.
    let record: MapRecord
    /// The map's file on this machine.
    let path: String
    /// The folder of a file that is only this server's copy, which is deleted with this object. Nil on SQLite.
    private let copyFolder: WorkFolder?
    private let cachedGazetteer = Mutex<Gazetteer?>(nil)
    private let cachedBaseMap = Mutex<BaseMap?>(nil)

    init(_ record: MapRecord, path: String, copyFolder: WorkFolder? = nil) throws {
        map = try LocalMap(path: path)
        self.record = record
        self.path = path
        self.copyFolder = copyFolder
    }

    /// The index of the map's names. The first call makes it, which takes seconds for a large map.
    package func gazetteer() throws -> Gazetteer {
        try cachedGazetteer.withLock { cached in
            let gazetteer = try cached ?? Gazetteer(map: map)
            cached = gazetteer
            return gazetteer
        }
    }

    /// What draws the map's tiles. The first call makes it, and its cache goes when the map is replaced.
    package func baseMap() throws -> BaseMap {
        try cachedBaseMap.withLock { cached in
            let baseMap = try cached ?? BaseMap(map: map)
            cached = baseMap
            return baseMap
        }
    }
}
