#include "ultra64.h"
#define HIGH (4 * 5) /* units */
#if defined(HIGH) && HIGH > 1
SurfaceType s[1] = { { SURFACETYPE0(0, 1, FLOOR_TYPE_2, 0, 0, 0, true, 0), SURFACETYPE1(SURFACE_MATERIAL_WOOD, 0, 0, 0, 1, 0, 0, 0) } };
#else
#undef HIGH
#endif
Vec3s v[3] = { { 0, HIGH, 0 }, { 0, 20, (s16)1e2f }, { 100, 060, 1 ? -0x1 : ~2 } };
WaterBox w[] = { { -150, 0, 19, 300, 300, WATERBOX_PROPERTIES(0, 0, 0x3F, 0) } };
CollisionPoly p[] = {
    { 0, COLPOLY_VTX(0, COLPOLY_IGNORE_ENTITY | 1), COLPOLY_VTX_INDEX(1), 2 & 0x1FFF, { COLPOLY_SNORMAL(0.0), COLPOLY_SNORMAL(1.0), 0 }, -20 },
    { 0x0000, 0x0000, 0x0002, 0x0001, 0x0000, 0x7fff, 0x0000, 0xffec }, // second
};
CollisionHeader h = { { 0, 20, -1 }, { 100, 48, 100 }, ARRAY_COUNT(v), v, sizeof(p) / sizeof(p[0]), &p[0], s, NULL, 1, w };
