/// One row of an accelerometer's file, in the file's own units until ``SensorUnits`` converts it.
struct SensorRow {
    /// In seconds, once converted. It counts from 1970 or from the start of the recording, as the file does.
    var time: Double
    /// Along the sensor's x, y and z axes. Once converted, it is in g, the strength of gravity.
    var acceleration: SIMD3<Double>
    /// The line of the file, counted from 1.
    let line: Int
}
