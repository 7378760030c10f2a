// These modules hold public types that every app needs, such as `Story`, `GeoCircle`, `Policy` and `Decision`. They are
// re-exported so that an app writes only `import HereaboutsKit`.
@_exported import HereaboutsEngine
@_exported import HereaboutsGeo
@_exported import HereaboutsModel
@_exported import HereaboutsStorage
