import Foundation
import HereaboutsText

// Tells a recording's format from its content. The file's name and the type that the browser claims are never used.
extension UploadedAudio.Format {
    /// An ID3 tag has "ID3", three bytes of version and flags, and then its length in four bytes of seven bits each.
    private static let id3HeaderBytes = 10
    private static let id3LengthRange = 6..<10
    /// An MP4 file has four bytes of length, "ftyp", and then its *brand*. Phones' recorders write one of these.
    private static let mp4Brands = ["M4A ", "M4B ", "mp41", "mp42", "isom", "iso2", "3gp4", "dash"]
    private static let mp4LengthBytes = 4

    /// Throws unless the bytes start as one of the formats does. They need not be the whole file.
    init(ofFileStarting bytes: [UInt8]) throws(FieldError) {
        if bytes.starts(with: "OggS".utf8) {
            self = .ogg
        } else if Self.mp4Brands.contains(where: { Self.hasBrand($0, bytes) }) {
            self = .m4a
        } else if let tagLength = Self.lengthOfID3Tag(in: bytes) {
            // Almost every file with such a tag is an MP3, whose first frame may come only after some padding.
            self = Self.format(ofFrame: bytes.dropFirst(tagLength)) ?? .mp3
        } else if let format = Self.format(ofFrame: bytes[...]) {
            self = format
        } else {
            throw FieldError("the recording must be an MP3, M4A, AAC or Ogg file", field: "audio")
        }
    }

    /// MP4 and Ogg can hold pictures as well as sound. Uploading a video would publish them unawares.
    func hasVideo(in bytes: [UInt8]) -> Bool {
        let mark: [UInt8]
        switch self {
        case .mp3, .aac: return false
        // A track's handler is "hdlr", eight bytes of zero, and the kind of track.
        case .m4a: mark = Array("hdlr\0\0\0\0\0\0\0\0vide".utf8)
        case .ogg: mark = [0x80] + "theora".utf8
        }
        return Data(bytes).range(of: Data(mark)) != nil
    }

    private static func hasBrand(_ brand: String, _ bytes: [UInt8]) -> Bool {
        bytes.dropFirst(mp4LengthBytes).starts(with: "ftyp\(brand)".utf8)
    }

    private static func lengthOfID3Tag(in bytes: [UInt8]) -> Int? {
        guard bytes.count > id3HeaderBytes, bytes.starts(with: "ID3".utf8) else { return nil }
        return id3HeaderBytes + bytes[id3LengthRange].reduce(0) { length, byte in length << 7 | Int(byte & 0x7F) }
    }

    /// A frame starts with eleven bits that are set, two for the version, and two for the *layer*. The layer's bits are
    /// 01 in MP3. In AAC they are 00, and the first bit of the version is set too.
    private static func format(ofFrame bytes: ArraySlice<UInt8>) -> Self? {
        guard bytes.first == 0xFF, let second = bytes.dropFirst().first else { return nil }
        if second & 0b1110_0110 == 0b1110_0010 { return .mp3 }
        return second & 0b1111_0110 == 0b1111_0000 ? .aac : nil
    }
}
