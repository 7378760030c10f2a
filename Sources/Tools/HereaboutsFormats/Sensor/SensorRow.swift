/// One row of an accelerometer's file, in the file's own units until ``SensorFile`` converts it.
struct SensorRow {
    var time: Double
    var acceleration: SIMD3<Double>
    /// The line of the file, counted from 1.
    let line: Int
}
