import HereaboutsText

/// Reads the JSON in which one publishing system gives its posts (its articles). ``Curatescape`` is a short example.
///
/// A type that adopts this says how to find the posts and how to read one. It must also be listed in ``Readers/json``.
protocol PostFormat: JSONFormatReader {
    static var format: FileFormat { get }

    /// The posts in a document, which may be just one. Nil if the document is not from this system.
    static func items(in root: JSONValue) -> [JSONValue]?

    /// Makes a reader for the posts of one document. It may keep what they have in common, such as the site's name.
    init(root: JSONValue)

    /// Reads one of the document's items. `line` is the item's line in the file, or else its number in the list, and is
    /// used in messages about it.
    func post(_ item: JSONValue, line: Int) -> Post
}

extension PostFormat {
    /// Nil if the document is not from this system.
    static func records(in document: JSONDocument, options: ImportOptions) throws(InputError) -> Records? {
        guard let items = items(in: document.root) else { return nil }
        let reader = Self(root: document.root)
        let posts = zip(items, document.rowNumbers(of: items)).map { item, line in
            var post = reader.post(item, line: line)
            // If the system's standard fields gave no position, the site may have added fields such as "lat" and "lon".
            if post.latitude == nil, post.geometry == nil { post.readCoordinates(from: item) }
            return post.droppingUnneededBody(options: options)
        }
        var records = Records(file: document.file.name, format: format)
        records.addPosts(posts)
        return records
    }
}

extension Post {
    /// Sets the latitude and longitude from an object's members, under any of their usual names.
    mutating func readCoordinates(from object: JSONValue) {
        latitude = (object["latitude"] ?? object["lat"])?.text
        longitude = (object["longitude"] ?? object["lon"] ?? object["lng"])?.text
    }
}

extension JSONValue {
    /// The posts in a document that is one post, a list of posts, or an object with such a list.
    ///
    /// - Parameters:
    ///   - names: The names under which an object may have the list.
    ///   - isPost: Recognises one of the system's posts. Of a list, only the first item is tested.
    /// - Returns: Nil if the document is none of those.
    func posts(under names: [String] = [], recognizedBy isPost: (JSONValue) -> Bool) -> [JSONValue]? {
        if isPost(self) { return [self] }
        let items = elements ?? names.lazy.compactMap { self[$0]?.elements }.first
        guard let first = items?.first, isPost(first) else { return nil }
        return items
    }
}
