/* The flow as SVG: speed in colour, with streamlines over it. */
#include "flow.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    MOST_SAMPLES = 160, /* along a side */
    SHADES = 40,
    SQUARES = 119, /* along a side; each has room for one streamline */
    SEED_GAP = 7,  /* in squares */
    MOST_STRIDES_IN_A_SQUARE = 8,
    BOX = 560, /* this and the rest in pixels */
    LEFT = 20,
    TOP = 64,
    LEGEND_LEFT = LEFT + BOX + 20,
    LEGEND_WIDTH = 16
};

/* From rest to the lid's speed, darker all the way. */
static const double ramp[][3] = {
    {252, 250, 235}, {186, 226, 196}, {88, 180, 198}, {44, 110, 180}, {26, 36, 104}};

/* In units of the lid's speed. Below it, the direction of the flow is rounding noise. */
static const double still = 1e-5;

/* In units of the box. */
struct point {
    double x, y;
};

struct tracer {
    FILE *out;
    const struct lbm_flow *flow;
    bool taken[SQUARES][SQUARES]; /* a line has passed here */
};

static void print_fill(FILE *out, int shade)
{
    const size_t gaps = sizeof ramp / sizeof *ramp - 1;
    const double place = (shade + 0.5) / SHADES * (double)gaps;
    const double *from = ramp[(int)place], *to = ramp[(int)place + 1];
    fputs(" fill=\"#", out);
    for (int channel = 0; channel < 3; channel++)
        fprintf(out, "%02x",
                (unsigned)(from[channel] + (to[channel] - from[channel]) * fmod(place, 1)));
    fputs("\"/>\n", out);
}

/* Shades follow the root of the speed, since most of the box is slow. */
static int shade_at(const struct lbm_flow *flow, int samples, int x, int y)
{
    const struct lbm_moments *cell = lbm_flow_at(flow, (2 * x + 1) * flow->size / (2 * samples),
                                                 (2 * y + 1) * flow->size / (2 * samples));
    return (int)fmin(SHADES * sqrt(hypotf(cell->ux, cell->uy) / LBM_LID_SPEED), SHADES - 1);
}

static void draw_speed(FILE *out, const struct lbm_flow *flow, int samples)
{
    fprintf(out, "<g shape-rendering=\"crispEdges\" transform=\"scale(%g)\">\n",
            (double)BOX / samples);
    for (int y = 0; y < samples; y++) {
        for (int x = 0, end = 0; x < samples; x = end) {
            const int shade = shade_at(flow, samples, x, y);
            while (end < samples && shade_at(flow, samples, end, y) == shade)
                end++;
            fprintf(out, "<path d=\"M%d %dH%dv1H%d\"", x, y, end, x);
            print_fill(out, shade);
        }
    }
    fputs("</g>\n", out);
}

/* A vector of `length` along the flow at `at`, or a null vector where the fluid is still. */
static struct point heading(const struct lbm_flow *flow, struct point at, double length)
{
    const double x = at.x * flow->size - 0.5, y = at.y * flow->size - 0.5;
    const int left = (int)fmax(0, fmin(x, flow->size - 2));
    const int below = (int)fmax(0, fmin(y, flow->size - 2));
    struct point u = {0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const struct lbm_moments *cell = lbm_flow_at(flow, left + corner % 2, below + corner / 2);
        const double weight =
            (corner % 2 ? x - left : left + 1 - x) * (corner / 2 ? y - below : below + 1 - y);
        u = (struct point){u.x + weight * cell->ux, u.y + weight * cell->uy};
    }
    const double speed = hypot(u.x, u.y);
    const double scale = speed > still * LBM_LID_SPEED ? length / speed : 0;
    return (struct point){u.x * scale, u.y * scale};
}

static bool *square_of(struct tracer *tracer, struct point at)
{
    const bool inside = at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1;
    return inside ? &tracer->taken[(int)(at.y * SQUARES)][(int)(at.x * SQUARES)] : NULL;
}

/*
 * Follows the flow, or with a negative `stride` goes against it, until it meets a line or a wall.
 */
static void trace(struct tracer *tracer, struct point at, double stride)
{
    const bool *current = square_of(tracer, at);
    fprintf(tracer->out, "M%.1f %.1f", at.x * BOX, at.y * BOX);
    for (int strides = 0; strides < MOST_STRIDES_IN_A_SQUARE; strides++) {
        const struct point half = heading(tracer->flow, at, stride / 2);
        const struct point whole =
            heading(tracer->flow, (struct point){at.x + half.x, at.y + half.y}, stride);
        at = (struct point){at.x + whole.x, at.y + whole.y};
        bool *square = square_of(tracer, at);
        if (!square || (square != current && *square) || (whole.x == 0 && whole.y == 0))
            return;
        fprintf(tracer->out, " %.1f %.1f", at.x * BOX, at.y * BOX);
        if (square != current)
            strides = 0;
        *square = true;
        current = square;
    }
}

static void draw_streamline(struct tracer *tracer, struct point seed)
{
    const double stride = 0.5 / SQUARES;
    const struct point barb = heading(tracer->flow, seed, 2.5);
    bool *square = square_of(tracer, seed);
    if (!square || *square || (barb.x == 0 && barb.y == 0))
        return;
    *square = true;
    fprintf(tracer->out, "<path d=\"M%.1f %.1fm%.1f %.1fl%.1f %.1f %.1f %.1f", seed.x * BOX,
            seed.y * BOX, -2 * barb.x - barb.y, barb.x - 2 * barb.y, 2 * barb.x + barb.y,
            2 * barb.y - barb.x, barb.y - 2 * barb.x, -barb.x - 2 * barb.y);
    trace(tracer, seed, stride);
    trace(tracer, seed, -stride);
    fputs("\"/>\n", tracer->out);
}

static bool is_clear(const struct tracer *tracer, int x, int y)
{
    for (int row = y - SEED_GAP / 2; row <= y + SEED_GAP / 2; row++) {
        if (memchr(&tracer->taken[row][x - SEED_GAP / 2], true, SEED_GAP))
            return false;
    }
    return true;
}

static void draw_streamlines(FILE *out, const struct lbm_flow *flow)
{
    struct tracer tracer = {.out = out, .flow = flow};
    fputs("<g fill=\"none\" stroke=\"#222\" stroke-width=\"0.8\">\n", out);
    /* Lines that start on the centre line go round the whole vortex, so they come first. */
    for (int y = SEED_GAP / 2; y < SQUARES; y += SEED_GAP)
        draw_streamline(&tracer, (struct point){0.5, (y + 0.5) / SQUARES});
    for (int y = SEED_GAP / 2; y < SQUARES; y += SEED_GAP) {
        for (int x = SEED_GAP / 2; x < SQUARES; x += SEED_GAP) {
            if (is_clear(&tracer, x, y))
                draw_streamline(&tracer, (struct point){(x + 0.5) / SQUARES, (y + 0.5) / SQUARES});
        }
    }
    fputs("</g>\n", out);
}

static void draw_legend(FILE *out)
{
    static const double marks[] = {0, 0.01, 0.05, 0.1, 0.25, 0.5, 1};
    for (int shade = 0; shade < SHADES; shade++) {
        fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", LEGEND_LEFT,
                TOP + BOX - (shade + 1) * (BOX / SHADES), LEGEND_WIDTH, BOX / SHADES);
        print_fill(out, shade);
    }
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        fprintf(out, "<text x=\"%d\" y=\"%.0f\">%g</text>\n", LEGEND_LEFT + LEGEND_WIDTH + 6,
                TOP + BOX * (1 - sqrt(marks[i])) + 4, marks[i]);
    fprintf(out, "<text x=\"%d\" y=\"%d\">speed / lid</text>\n", LEGEND_LEFT, TOP - 14);
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">lid &#8594;</text>\n",
            LEFT + BOX / 2, TOP - 8);
}

void lbm_write_picture(FILE *out, const struct lbm_flow *flow, const char *title)
{
    const int samples = flow->size < MOST_SAMPLES ? flow->size : MOST_SAMPLES;
    const int width = LEGEND_LEFT + 90, height = TOP + BOX + 20;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\">\n"
            "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"28\" font-size=\"16\">%s</text>\n",
            width, height, width, height, title, LEFT, title);
    fprintf(out, "<g transform=\"translate(%d %d) scale(1 -1)\">\n", LEFT, TOP + BOX);
    draw_speed(out, flow, samples);
    draw_streamlines(out, flow);
    fprintf(out,
            "</g>\n<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" "
            "stroke=\"#222\"/>\n",
            LEFT, TOP, BOX, BOX);
    draw_legend(out);
    fputs("</svg>\n", out);
}
