import HereaboutsText

extension ImportPlan {
    /// Finds the column of each spreadsheet that names posts: those of this import, or else those that are there already.
    mutating func join(_ context: ImportContext) throws -> PostIndex {
        var posts = PostIndex()
        for source in sources where source.records.arePosts {
            let slugs = source.records.columns.firstIndex(of: "slug")
            for row in source.records.rows.indices {
                let fields = source.fields(row)
                if let id = fields[.id] { posts.add(id: id, link: fields[.link], slug: fields.cells[slugs]) }
            }
        }
        let hasOwnPosts = !posts.isEmpty
        for (index, source) in sources.enumerated() where !source.records.arePosts && options.columns[.post] != "" {
            guard hasOwnPosts || source.mapping[.post] != nil || source.mapping[.link] != nil else { continue }
            if posts.isEmpty { posts = try context.knownPosts() }
            guard options.columns[.post] == nil else { continue }
            let column =
                hasOwnPosts || source.mapping[.post] != nil || source.mapping[.title] == nil
                ? source.column(naming: posts) : source.linkColumn(naming: posts)
            sources[index].mapping[.post] = column
            guard let column, column != source.mapping[.post], source.mapping[.link] != column else { continue }
            let message = "its rows were joined to posts by the column \(source.records.columns[column].quoted)"
            if source.mapping[.id] == column {
                problems.append(RowProblem(.note, InputError(file: source.records.file, message)))
            }
        }
        return posts
    }
}

extension ImportPlan.Source {
    /// Row numbers match post ids by chance. So addresses and slugs count double, and a plain "id" counts only in a sheet
    /// with no titles of its own.
    fileprivate func column(naming posts: PostIndex) -> Int? {
        let scores = records.columns.indices.map { column in
            let field = mapping.field(of: column)
            let holdsIDs =
                field == .id
                ? mapping[.title] == nil
                : records.columns[column].fieldName.hasSuffix("id") || field == .post || field == .story
            return records.rows.prefix(500).compactMap { $0.cells[column] }.reduce(0) {
                $0 + (posts.id(for: $1, allowingIDs: false) != nil ? 2 : holdsIDs && posts.contains($1) ? 1 : 0)
            }
        }
        return scores.max().flatMap {
            $0 * 5 >= min(records.rows.count, 500) && $0 > 0 ? scores.firstIndex(of: $0) : nil
        }
    }

    /// A sheet with titles may be stories in its own right, so most of its links must be those of stories that are not its own.
    fileprivate func linkColumn(naming posts: PostIndex) -> Int? {
        let rows = records.rows.indices.prefix(500).map(fields)
        let matches = rows.count { row in
            guard let id = row[.link].flatMap(posts.id(linkedAt:)), !id.hasPrefix("p-") else { return false }
            return ![row[.id], row[.story]].contains { $0.flatMap { posts.id(for: $0) } == id }
        }
        return 2 * matches > rows.count ? mapping[.link] : nil
    }
}
