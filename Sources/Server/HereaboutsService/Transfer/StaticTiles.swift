import Foundation
import HereaboutsGeo
import HereaboutsText

extension Site {
    /// Writes the public tiles, the catalogue and the config under `folder/v1`, at the paths that the server gives them, and returns
    /// the number of tiles. Only files that differ are touched, and pages that are no longer wanted are removed.
    package func writeTiles(to folder: String) throws(InputError) -> Int {
        let (atlas, root, files) = (
            atlas, URL(fileURLWithPath: folder).appendingPathComponent("v1"), FileManager.default
        )
        var documents = ["config.json": atlas.config]
        documents["catalog/stories.json"] = atlas.wholeCatalog?.stories
        documents["catalog/deals.json"] = atlas.wholeCatalog?.deals
        for (key, sheet) in atlas.sheets {
            guard let tile = Tile(key: key) else { continue }
            for (index, page) in sheet.pages.enumerated() {
                documents["tiles/\(tile)\(index == 0 ? "" : "-\(index + 1)").json"] = page
            }
        }
        do {
            // The config goes last, since it tells phones which of the other files to expect.
            for (path, document) in documents.sorted(by: { $0.key != "config.json" && $1.key == "config.json" }) {
                let (file, data) = (root.appendingPathComponent(path), Data(document.bytes))
                guard (try? Data(contentsOf: file)) != data else { continue }
                try files.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
                try data.write(to: file, options: .atomic)
            }
            for path in try files.subpathsOfDirectory(atPath: root.path) where documents[path] == nil {
                if path.wholeMatch(of: /(tiles\/\d+\/\d+(-\d+)?|catalog\/(stories|deals))\.json/) != nil {
                    try files.removeItem(at: root.appendingPathComponent(path))
                }
            }
        } catch {
            throw InputError(file: folder, "it cannot be written: \(error.localizedDescription)")
        }
        return atlas.sheets.values.count { !$0.pages.isEmpty }
    }
}
