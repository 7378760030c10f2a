// An app that imports this module also gets the types that its API uses, such as `Coordinate`, `Steps` and
// `StorageError`.
@_exported import HereaboutsGeo
@_exported import HereaboutsModel
@_exported import HereaboutsStorage
