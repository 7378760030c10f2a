import HereaboutsAssets
import HereaboutsTiles

/// The values of the Content-Type header.
package enum MediaType {
    package static let html = "text/html; charset=utf-8"
    static let css = "text/css; charset=utf-8"
    static let javaScript = "text/javascript; charset=utf-8"
    static let json = "application/json"
}

/// A script, a style sheet or the like that is compiled into the program.
package struct WebAsset: Sendable {
    private static let mediaTypesByExtension = [
        "js": MediaType.javaScript, "css": MediaType.css, "svg": "image/svg+xml", "json": MediaType.json,
    ]
    /// The editor's scripts that the public site imports too.
    private static let sharedNames = ["dom.js", "geometry.js", "story-path.js", "timers.js"]

    /// The editor's files and Leaflet's, by name.
    package static let editor: [String: WebAsset] = {
        var files = texts(listedBy: hereabouts_editor_file)
        files["leaflet.js"] = String(cString: hereabouts_leaflet_js())
        files["leaflet.css"] = String(cString: hereabouts_leaflet_css())
        return assets(of: files)
    }()

    package static let editorPage = Array((texts(listedBy: hereabouts_editor_file)["editor.html"] ?? "").utf8)

    /// All that the public site loads, by its path from the site's root.
    package static let ofPublicSite: [String: WebAsset] = {
        let own = assets(of: texts(listedBy: hereabouts_site_file))
        var byPath = Dictionary(uniqueKeysWithValues: own.map { ("assets/site/\($0.key)", $0.value) })
        for name in sharedNames { byPath["assets/editor/\(name)"] = editor[name] }
        byPath["assets/leaflet.js"] = editor["leaflet.js"]
        byPath["service-worker.js"] = own["service-worker.js"]
        return byPath
    }()

    package let file: PublicFile
    package let mediaType: String

    /// A file of any other type, such as a page, is left out.
    private static func assets(of textsByName: [String: String]) -> [String: WebAsset] {
        var assets: [String: WebAsset] = [:]
        for (name, text) in textsByName {
            guard let mediaType = mediaTypesByExtension[String(name.split(separator: ".").last ?? "")] else { continue }
            assets[name] = WebAsset(file: PublicFile(Array(text.utf8)), mediaType: mediaType)
        }
        return assets
    }

    /// The list ends with an entry that has no name.
    private static func texts(listedBy entry: (Int32) -> hereabouts_file) -> [String: String] {
        var texts: [String: String] = [:]
        for index in Int32(0)... {
            guard let name = entry(index).name, let text = entry(index).text else { break }
            texts[String(cString: name)] = String(cString: text)
        }
        return texts
    }
}
