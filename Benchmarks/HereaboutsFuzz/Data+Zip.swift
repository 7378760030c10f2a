import Foundation

extension Data {
    /// An archive whose entries are stored as they are.
    package init(zipping entries: [(String, String)], claiming claimed: Int? = nil) {
        let le = { (value: Int, count: Int) in (0..<count).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
        var (body, directory) = ([UInt8](), [UInt8]())
        for (name, text) in entries {
            let crc = ~text.utf8.reduce(UInt32.max) { crc, byte in
                (0..<8).reduce(crc ^ UInt32(byte)) { crc, _ in crc >> 1 ^ (crc & 1) * 0xEDB8_8320 }
            }
            let shared = Array(
                [
                    le(20, 2), le(0, 8), le(Int(crc), 4), le(text.utf8.count, 4), le(claimed ?? text.utf8.count, 4),
                    le(name.utf8.count, 4),
                ].joined())
            directory += [
                le(0x0201_4B50, 4), le(20, 2), shared, le(0, 5), le(0, 5), le(body.count, 4), Array(name.utf8),
            ].joined()
            body += [le(0x0403_4B50, 4), shared, Array(name.utf8), Array(text.utf8)].joined()
        }
        let end = [
            le(0x0605_4B50, 8), le(entries.count, 2), le(entries.count, 2), le(directory.count, 4), le(body.count, 6),
        ]
        self.init(body + directory + end.joined())
    }
}
