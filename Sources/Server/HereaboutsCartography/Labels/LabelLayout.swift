import HereaboutsOSM

/// Chooses where the names of a sheet go. The more important are placed first, and a name that finds no room is left
/// out. Distances are in pixels.
struct LabelLayout {
    /// The most important first. From afar, only large places have labels, and those matter more than a side street.
    private static let kindsFromAfar: [MapShape.Kind] = [
        .localityLabel, .mainRoad, .motorway, .placeLabel, .minorRoad, .waterway,
    ]
    private static let kindsUpClose: [MapShape.Kind] = [
        .localityLabel, .mainRoad, .motorway, .minorRoad, .placeLabel, .waterway, .path, .serviceRoad,
    ]
    private static let firstStreetZoom = 16
    /// A longer name is a description, and would crowd out several others.
    private static let longestNameCharacters = 48
    /// The name of a place is broken into lines of about this many characters.
    private static let lineCharacters = 16
    /// The least distance between two labels of the same name.
    private static let repeatDistance = 300.0
    /// How far apart the positions are that are tried along a street.
    private static let searchStep = 24.0
    /// The side of the squares in which taken room is recorded.
    private static let cellSide = 4.0
    /// The room that is kept clear round the centre of each letter, as a share of its size.
    private static let streetClearance = 0.75
    private static let placeClearance = 1.3

    private let frame: Box
    private var labels: [Label] = []
    private var takenCells: Set<SIMD2<Int>> = []
    private var centersByName: [String: [Point]] = [:]

    /// The labels of some figures. Each is wholly inside the frame, and none touches another.
    ///
    /// - Parameter towns: The names of the localities that are written first, and larger.
    static func labels(
        for figuresByKind: [MapShape.Kind: [Sheet.Figure]], towns: Set<String>, inside frame: Box, zoom: Int
    ) throws(DrawingError) -> [Label] {
        var layout = LabelLayout(frame: frame)
        let townTypeface = try Typeface(MapStyle.town)
        for figure in figuresByKind[.localityLabel, default: []] where towns.contains(figure.name ?? "") {
            layout.addName(ofPlace: figure, in: townTypeface)
        }
        for kind in zoom < firstStreetZoom ? kindsFromAfar : kindsUpClose {
            guard let lettering = MapStyle.lettering(of: kind, zoom: zoom), let figures = figuresByKind[kind] else {
                continue
            }
            let typeface = try Typeface(lettering)
            if kind == .localityLabel || kind == .placeLabel {
                for figure in figures { layout.addName(ofPlace: figure, in: typeface) }
            } else {
                layout.addNames(ofLines: figures, in: typeface)
            }
        }
        return layout.labels
    }

    // MARK: Places

    private mutating func addName(ofPlace figure: Sheet.Figure, in typeface: Typeface) {
        guard let name = figure.name, name.count <= Self.longestNameCharacters else { return }
        guard let center = figure.parts.first?.first, frame.contains(center), !isRepeat(name, at: center) else {
            return
        }
        let texts = Self.wrap(name)
        let lines = texts.compactMap(typeface.glyphs)
        guard !lines.isEmpty, lines.count == texts.count else { return }

        // If its own spot is taken, a name may stand a little above or below it.
        let shift = 2 * typeface.lettering.size
        for drop in [0, -shift, shift] {
            var label = Label(lines: lines, lettering: typeface.lettering, center: center + Point(0, drop))
            label.move(into: frame.expanded(by: -1))
            if add(label, named: name, at: center, clearance: Self.placeClearance) { return }
        }
    }

    private static func wrap(_ name: String) -> [String] {
        var lines: [String] = []
        for word in name.split(whereSeparator: \.isWhitespace) {
            if let line = lines.last, line.count + 1 + word.count <= lineCharacters {
                lines[lines.count - 1] = "\(line) \(word)"
            } else {
                lines.append(String(word))
            }
        }
        return lines
    }

    // MARK: Streets

    private mutating func addNames(ofLines figures: [Sheet.Figure], in typeface: Typeface) {
        var streets: [(name: String, line: Line)] = []
        for (name, pieces) in Dictionary(grouping: figures, by: \.name).sorted(by: { $0.key ?? "" < $1.key ?? "" }) {
            guard let name, name.count <= Self.longestNameCharacters else { continue }
            let stretches = Line.join(pieces.flatMap(\.parts)).flatMap(frame.clip(line:))
            streets += stretches.map { (name, Line($0)) }
        }
        // The sort by name above settles ties, so that every node places the same labels.
        for street in streets.sorted(by: { $0.line.length > $1.line.length }) {
            add(street.name, along: street.line, in: typeface)
        }
    }

    /// Tries the middle of the line first, and then works outwards.
    private mutating func add(_ name: String, along line: Line, in typeface: Typeface) {
        guard line.length > Self.searchStep, let glyphs = typeface.glyphs(of: name) else { return }
        let slack = (line.length - glyphs.width) / 2 - typeface.lettering.size / 2
        for offset in stride(from: 0, through: slack, by: Self.searchStep) {
            for middle in [line.length / 2 - offset, line.length / 2 + offset] {
                let center = line.point(at: middle)
                guard !isRepeat(name, at: center),
                    let label = Label(glyphs: glyphs, lettering: typeface.lettering, along: line, middle: middle)
                else { continue }
                _ = add(label, named: name, at: center, clearance: Self.streetClearance)
            }
        }
    }

    // MARK: Room

    private func isRepeat(_ name: String, at center: Point) -> Bool {
        centersByName[name, default: []].contains { ($0 - center).length < Self.repeatDistance }
    }

    /// Adds a label if there is room for it, and returns whether there was.
    private mutating func add(_ label: Label, named name: String, at center: Point, clearance: Double) -> Bool {
        guard label.bounds.corners.allSatisfy(frame.contains) else { return false }
        var cells: [SIMD2<Int>] = []
        for letter in label.letters {
            let cellsOfLetter = Self.cells(within: clearance * label.lettering.size, of: letter.center)
            guard takenCells.isDisjoint(with: cellsOfLetter) else { return false }
            cells += cellsOfLetter
        }
        takenCells.formUnion(cells)
        centersByName[name, default: []].append(center)
        labels.append(label)
        return true
    }

    private static func cells(within reach: Double, of point: Point) -> [SIMD2<Int>] {
        let first = SIMD2<Int>((point - reach) / cellSide, rounding: .down)
        let last = SIMD2<Int>((point + reach) / cellSide, rounding: .down)
        return (first.y...last.y).flatMap { row in (first.x...last.x).map { SIMD2($0, row) } }
    }
}
