import CTurboJPEG

/// Makes a JPEG file smaller, with libjpeg-turbo.
enum JPEG {
    /// A larger picture is left alone, since reading it could take a great deal of memory.
    private static let mostPixels = 50_000_000
    /// The library can read a picture at any number of eighths of its size.
    private static let steps: Int32 = 8
    private static let quality: Int32 = 78
    private static let bytesPerPixel = 3
    /// A file begins with a marker of two bytes, and so does each segment after that.
    private static let markerBytes = 2

    /// Nil if the file cannot be read, or would get no smaller.
    static func shrinking(_ file: [UInt8], toLeastWidth leastWidth: Int) -> [UInt8]? {
        guard let (pixels, width, height) = read(file, leastWidth: leastWidth),
            let written = write(pixels, width: width, height: height)
        else { return nil }

        // The Exif data says which way up a photo is.
        let shrunk = Array(written.prefix(markerBytes) + exifSegment(of: file) + written.dropFirst(markerBytes))
        return shrunk.count < file.count ? shrunk : nil
    }

    private static func read(_ file: [UInt8], leastWidth: Int) -> (pixels: [UInt8], width: Int32, height: Int32)? {
        guard let reader = tjInitDecompress() else { return nil }
        defer { tjDestroy(reader) }

        var fullWidth: Int32 = 0
        var fullHeight: Int32 = 0
        var subsampling: Int32 = 0
        var colorSpace: Int32 = 0
        guard
            tjDecompressHeader3(reader, file, UInt(file.count), &fullWidth, &fullHeight, &subsampling, &colorSpace)
                == 0,
            (1...mostPixels).contains(Int(fullWidth) * Int(fullHeight))
        else { return nil }

        let eighths = (1...steps).first { fullWidth * $0 / steps >= leastWidth } ?? steps
        let width = (fullWidth * eighths + steps - 1) / steps
        let height = (fullHeight * eighths + steps - 1) / steps
        var pixels = [UInt8](repeating: 0, count: Int(width) * Int(height) * bytesPerPixel)
        // A file can be made of so many passes that reading it takes minutes. `TJFLAG_LIMITSCANS` refuses that.
        let status = tjDecompress2(
            reader, file, UInt(file.count), &pixels, width, 0, height, Int32(TJPF_RGB.rawValue), TJFLAG_LIMITSCANS)
        return status == 0 ? (pixels, width, height) : nil
    }

    private static func write(_ pixels: [UInt8], width: Int32, height: Int32) -> [UInt8]? {
        guard let writer = tjInitCompress() else { return nil }
        defer { tjDestroy(writer) }

        var buffer: UnsafeMutablePointer<UInt8>?
        var byteCount: UInt = 0
        defer { tjFree(buffer) }
        let status = tjCompress2(
            writer, pixels, width, 0, height, Int32(TJPF_RGB.rawValue), &buffer, &byteCount, Int32(TJSAMP_420.rawValue),
            quality, 0)
        return status == 0 ? Array(UnsafeBufferPointer(start: buffer, count: Int(byteCount))) : nil
    }

    /// Empty if the file has none. A segment is its marker, two bytes that give the length of the rest, and its data.
    private static func exifSegment(of file: [UInt8]) -> ArraySlice<UInt8> {
        let applicationMarkers: ClosedRange<UInt8> = 0xE0...0xEF
        let headerBytes = markerBytes + 2
        var rest = file.dropFirst(markerBytes)
        while rest.count >= headerBytes {
            let header = Array(rest.prefix(headerBytes))
            guard header[0] == 0xFF, applicationMarkers.contains(header[1]) else { break }

            let segment = rest.prefix(markerBytes + Int(header[2]) << 8 + Int(header[3]))
            if segment.dropFirst(headerBytes).starts(with: "Exif\0".utf8) { return segment }
            rest = rest.dropFirst(segment.count)
        }
        return []
    }
}
