# Sets ac_version from api.h, the one place where the version is written.
set(ac_api_header ${CMAKE_CURRENT_LIST_DIR}/../include/arm_compute/api.h)
file(STRINGS ${ac_api_header} ac_version REGEX "^#define AC_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM ac_version REPLACE "^#define [A-Z_]+ +([0-9]+).*" "\\1")
list(JOIN ac_version . ac_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ac_api_header})
