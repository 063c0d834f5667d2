/* Fractal traversal, after Jakobsson, Leighton, Micali and Szydlo, "Fractal Merkle Tree
 * Representation and Traversal" (CT-RSA 2003).
 *
 * A tree's levels are cut into bands. Each band keeps the subtree that the current leaf is under,
 * and builds the next by one leaf for each leaf that is used, so that it is whole just in time. A
 * signature so costs one leaf for each band but the top one. Where a layer has several trees, its
 * leaves are numbered across them, and the top band's next subtree is in the next tree.
 *
 * Define before including it:
 *
 *   FRACTAL_BAND                 the levels of a band
 *   FRACTAL_HEIGHT(layer)        of one tree, a multiple of that
 *   FRACTAL_LEAF_BITS(layer)     the layer has 2 to this power of leaves, at most 2^62
 *   fractal_node, fractal_seeds
 *   fractal_band                 `subtrees[2][2 << FRACTAL_BAND]`, by parity, in which node i has
 *                                the children 2i and 2i + 1; and `waiting[]`, by height, for a left
 *                                node whose sibling is not done
 *   fractal_leaf(out, seeds, layer, leaf)
 *   fractal_parent(out, left, right, seeds, layer, leaf, height)   of two nodes above that leaf */
#ifndef PQRIG_FRACTAL_TRAVERSAL_H
#define PQRIG_FRACTAL_TRAVERSAL_H

#include <stdint.h>
#include <string.h>

#define FRACTAL_BANDS(layer) (FRACTAL_HEIGHT(layer) / FRACTAL_BAND)
#define FRACTAL_TOP(band) (((band) + 1) * FRACTAL_BAND)
#define FRACTAL_SUBTREE(bands, band, leaf) (bands)[band].subtrees[(leaf) >> FRACTAL_TOP(band) & 1]

/* Where a band keeps the node of this height above `leaf`. */
static unsigned fractal_slot(uint64_t leaf, unsigned height) {
    const unsigned row = 1u << (FRACTAL_BAND - height % FRACTAL_BAND);
    return row + ((unsigned)(leaf >> height) & (row - 1));
}

/* RFC 8391, Algorithm 9, a leaf at a time: computes it, and each node that it completes up to the
 * top of `band`. The band keeps its own. With `all`, the lower bands also keep those of their first
 * subtrees. */
static void fractal_grow(fractal_band *bands, unsigned band, const fractal_seeds *seeds,
                         unsigned layer, uint64_t leaf, int all) {
    fractal_node node;
    fractal_leaf(node, seeds, layer, leaf);
    for (unsigned height = 0;; height++) {
        const unsigned owner = height / FRACTAL_BAND;
        if (owner == band || (all && leaf >> FRACTAL_TOP(owner) == 0))
            memcpy(FRACTAL_SUBTREE(bands, owner, leaf)[fractal_slot(leaf, height)], node,
                   sizeof node);
        if (height + 1 == FRACTAL_TOP(band))
            return;
        if (!(leaf >> height & 1)) {
            memcpy(bands[band].waiting[height], node, sizeof node);
            return;
        }
        fractal_parent(node, bands[band].waiting[height], node, seeds, layer, leaf, height);
    }
}

/* Builds a layer's first tree, and leaves its bands ready for leaf 0. */
static inline void fractal_plant(fractal_band *bands, const fractal_seeds *seeds, unsigned layer) {
    for (uint32_t leaf = 0; leaf < 1u << FRACTAL_HEIGHT(layer); leaf++)
        fractal_grow(bands, FRACTAL_BANDS(layer) - 1, seeds, layer, leaf, 1);
}

/* Each of these needs the bands to be ready for `leaf`. The last makes them ready for the next. */
static inline void fractal_path(uint8_t *path, const fractal_band *bands, unsigned tree_height,
                                uint64_t leaf) {
    for (unsigned height = 0; height < tree_height; height++)
        memcpy(path + height * sizeof(fractal_node),
               FRACTAL_SUBTREE(bands, height / FRACTAL_BAND, leaf)[fractal_slot(leaf, height) ^ 1],
               sizeof(fractal_node));
}

static inline void fractal_root(fractal_node root, const fractal_band *bands,
                                const fractal_seeds *seeds, unsigned layer, uint64_t leaf) {
    const fractal_node *top = FRACTAL_SUBTREE(bands, FRACTAL_BANDS(layer) - 1, leaf);
    fractal_parent(root, top[2], top[3], seeds, layer, leaf, FRACTAL_HEIGHT(layer) - 1);
}

static inline void fractal_advance(fractal_band *bands, const fractal_seeds *seeds, unsigned layer,
                                   uint64_t leaf) {
    for (unsigned band = 0; band < FRACTAL_BANDS(layer); band++) {
        const uint64_t ahead = leaf + ((uint64_t)1 << FRACTAL_TOP(band));
        if (ahead >> FRACTAL_LEAF_BITS(layer) == 0)
            fractal_grow(bands, band, seeds, layer, ahead, 0);
    }
}

#endif
