// A rectangle from xy up to, but not including, zw. A tile's area and core are boxes in full-image coordinates.

typedef int4 Box;

static inline int2 extentOf(Box box)
{
    return box.zw - box.xy;
}

static inline bool inBox(Box box, int2 pixel)
{
    return pixel.x >= box.x && pixel.y >= box.y && pixel.x < box.z && pixel.y < box.w;
}

// The pixel's index in a buffer that holds the box.
static inline int indexIn(Box box, int2 pixel)
{
    return (pixel.y - box.y) * (box.z - box.x) + (pixel.x - box.x);
}

// This work-item's pixel, in a launch with one work-item per pixel of the box.
static inline int2 workItemPixel(Box box)
{
    return box.xy + (int2)(get_global_id(0), get_global_id(1));
}
