/// A name on the map, as letters that each have a position in a sheet's pixels.
struct Label {
    struct Letter {
        let glyph: Typeface.Glyph
        var center: Point
        /// In radians clockwise.
        var angle = 0.0
    }

    /// The distance between the lines of a name, as a share of the letters' size.
    private static let lineSpacing = 1.2
    /// How far a letter and its halo may reach from its centre, as a share of its size.
    private static let letterReach = 0.8
    /// The most that a name may bend between two letters, and over its whole length, in radians.
    private static let sharpestBend = 0.2
    private static let mostBending = 0.8
    /// Round a letter, the direct distance must be this share of that along the line, or a zigzag would pile letters up.
    private static let leastStraightness = 0.95
    /// Names on lines that lean less than this from upright all read upwards, so that those of a grid of streets agree.
    private static let uprightSlope = 0.1

    let lettering: MapStyle.Lettering
    private(set) var letters: [Letter] = []

    /// A box that holds all its ink.
    var bounds: Box { Box(around: letters.map(\.center)).expanded(by: lettering.size * Self.letterReach) }

    /// Level lines of text, centred on a point.
    init(lines: [[Typeface.Glyph]], lettering: MapStyle.Lettering, center: Point) {
        self.lettering = lettering
        for (number, glyphs) in lines.enumerated() {
            let linesBelowMiddle = Double(number) - Double(lines.count - 1) / 2
            var pen = center + Point(-glyphs.width / 2, linesBelowMiddle * lettering.size * Self.lineSpacing)
            for glyph in glyphs {
                letters.append(Letter(glyph: glyph, center: pen + Point(glyph.width / 2, 0)))
                pen.x += glyph.width
            }
        }
    }

    /// Text that follows a line, centred at a distance along it. Nil if the line bends too much there.
    init?(glyphs: [Typeface.Glyph], lettering: MapStyle.Lettering, along line: Line, middle: Double) {
        self.lettering = lettering
        let halfWidth = glyphs.width / 2
        // The text runs whichever way keeps it from being upside down.
        let chord = line.point(at: middle + halfWidth) - line.point(at: middle - halfWidth)
        let direction = chord.x >= chord.y * Self.uprightSlope ? 1.0 : -1.0

        var pen = -halfWidth
        var bending = 0.0
        for glyph in glyphs {
            let distance = middle + direction * (pen + glyph.width / 2)
            // Taking the direction over more than the letter's own width smooths out small kinks.
            let behind = line.point(at: distance - direction * lettering.size)
            let ahead = line.point(at: distance + direction * lettering.size)
            let straightness = (ahead - behind).length / (2 * lettering.size)
            guard straightness >= Self.leastStraightness else { return nil }
            let center = (behind + line.point(at: distance) + ahead) / 3
            let letter = Letter(glyph: glyph, center: center, angle: (ahead - behind).angle)

            let bend = Line.turn(from: letters.last?.angle ?? letter.angle, to: letter.angle)
            bending += bend
            guard bend <= Self.sharpestBend, bending <= Self.mostBending else { return nil }
            letters.append(letter)
            pen += glyph.width
        }
    }

    /// Moves the label by the least that brings it inside a box.
    mutating func move(into box: Box) {
        let bounds = bounds
        let rightAndDown = pointwiseMax(box.topLeft - bounds.topLeft, .zero)
        let leftAndUp = pointwiseMin(box.bottomRight - bounds.bottomRight, .zero)
        for index in letters.indices { letters[index].center += rightAndDown + leftAndUp }
    }
}
