#pragma once

/// Marks what the shared library exports.
#define OCELLUS_EXPORT __attribute__((visibility("default")))
