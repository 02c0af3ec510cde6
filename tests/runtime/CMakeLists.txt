add_subdirectory(drivers)
