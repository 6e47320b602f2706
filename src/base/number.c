#include "base/number.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Every one of these is exact as a double. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
#define LARGEST_EXACT_INTEGER (UINT64_C(1) << 53)

/* digits x 10^exponent */
struct decimal {
    uint64_t digits;
    int exponent;
};

static double decimal_value(struct decimal decimal)
{
    /* One correctly rounded operation on two exact operands is correctly rounded. */
    if (decimal.digits <= LARGEST_EXACT_INTEGER && abs(decimal.exponent) <= 22) {
        const double power = powers_of_ten[abs(decimal.exponent)];
        return decimal.exponent < 0 ? (double)decimal.digits / power
                                    : (double)decimal.digits * power;
    }
    /* Without a decimal point, the locale has no say in strtod. */
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}

static struct decimal rounded_decimal(double magnitude, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
    struct decimal decimal = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (lw_is_digit(*c))
            decimal.digits = decimal.digits * 10 + (uint64_t)(*c - '0');
    decimal.exponent = (int)strtol(c + 1, NULL, 10) - (digits - 1);
    return decimal;
}

static struct decimal shortest_decimal(double magnitude)
{
    /* Most measurements have few places, and are found without printf. */
    for (int places = 0; places <= 15 && magnitude * powers_of_ten[places] < 1e15; places += 3) {
        const double scaled = magnitude * powers_of_ten[places] + 0.5;
        const struct decimal guess = {(uint64_t)scaled, -places};
        if (decimal_value(guess) == magnitude)
            return guess;
    }
    for (int digits = 15; digits < 17; digits++) {
        const struct decimal guess = rounded_decimal(magnitude, digits);
        if (decimal_value(guess) == magnitude)
            return guess;
    }
    return rounded_decimal(magnitude, 17);
}

/* Below ten to the power `least_plain`, it gets an exponent. */
static struct lw_number_text write_decimal(bool negative, struct decimal decimal, int least_plain)
{
    if (decimal.digits == 0)
        return (struct lw_number_text){"0"};
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    char digits[20];
    int count = 0;
    for (; decimal.digits > 0; decimal.digits /= 10)
        digits[count++] = (char)('0' + decimal.digits % 10);

    const int leading = count - 1 + decimal.exponent; /* the power of ten of the first digit */
    const bool scientific = leading < least_plain || leading >= 16;
    const int first = scientific ? 0 : leading;
    struct lw_number_text result = {""};
    char *out = result.text;
    if (negative)
        *out++ = '-';
    for (int place = LW_MAX(first, 0); place >= LW_MIN(first - count + 1, 0); place--) {
        const int index = count - 1 - (first - place);
        if (place == -1)
            *out++ = '.';
        *out++ = (char)(index >= 0 && index < count ? digits[index] : '0');
    }
    if (scientific)
        snprintf(out, 16, "e%d", leading);
    return result;
}

static struct lw_number_text not_finite(double value)
{
    if (isnan(value))
        return (struct lw_number_text){"nan"};
    return value < 0 ? (struct lw_number_text){"-inf"} : (struct lw_number_text){"inf"};
}

struct lw_number_text lw_format_shifted(double value, int shift)
{
    if (!isfinite(value))
        return not_finite(value);
    struct decimal decimal = shortest_decimal(__builtin_fabs(value));
    decimal.exponent += shift;
    return write_decimal(value < 0, decimal, -9);
}

struct lw_number_text lw_format_real(double value)
{
    return lw_format_shifted(value, 0);
}

struct lw_number_text lw_format_rounded(double value, int digits)
{
    if (!isfinite(value))
        return not_finite(value);
    return write_decimal(value < 0, rounded_decimal(__builtin_fabs(value), digits), -5);
}

double lw_round_to_digits(double value, int digits)
{
    double rounded;
    return lw_parse_real(lw_span(lw_format_rounded(value, digits).text), &rounded) ? rounded
                                                                                   : value;
}

struct lw_number_text lw_format_fixed(double value, int decimals)
{
    const double scaled = __builtin_fabs(value) * powers_of_ten[decimals] + 0.5;
    if (!(scaled < 1e18))
        return lw_format_rounded(value, 4);
    const uint64_t units = (uint64_t)scaled;
    char digits[24];
    const int count = snprintf(digits, sizeof digits, "%0*" PRIu64, LW_MIN(decimals, 9) + 1, units);
    struct lw_number_text result;
    snprintf(result.text, sizeof result.text, "%s%.*s%s%.9s", value < 0 && units > 0 ? "-" : "",
             count - decimals, digits, decimals > 0 ? "." : "", digits + count - decimals);
    return result;
}

struct lw_number_text lw_format_amount(long double value)
{
    const long double magnitude = value < 0 ? -value : value;
    if (!(magnitude >= 1e15L && magnitude <= (long double)UINT64_MAX) ||
        (long double)(uint64_t)magnitude != magnitude)
        return lw_format_real((double)value);
    struct lw_number_text result;
    snprintf(result.text, sizeof result.text, "%s%" PRIu64, value < 0 ? "-" : "",
             (uint64_t)magnitude);
    return result;
}

/* Takes a sign off the front of `text`, and says whether it was a minus. */
static bool take_sign(struct lw_span *text)
{
    if (text->size == 0 || (text->data[0] != '-' && text->data[0] != '+'))
        return false;
    *text = lw_span_after(*text, 1);
    return text->data[-1] == '-';
}

bool lw_parse_unsigned(struct lw_span text, uint64_t *value)
{
    uint64_t result = 0;
    for (size_t i = 0; i < text.size; i++)
        if (!lw_is_digit(text.data[i]) || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, text.data[i] - '0', &result))
            return false;
    *value = result;
    return text.size > 0;
}

bool lw_parse_integer(struct lw_span text, int64_t *value)
{
    const bool negative = take_sign(&text);
    uint64_t magnitude;
    if (!lw_parse_unsigned(text, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

/* For more digits than 64 bits hold. */
static double long_mantissa_value(struct lw_span mantissa, int exponent)
{
    enum {
        DECIDING_DIGITS = 770 /* no later digit can change a double */
    };
    char text[DECIDING_DIGITS + 16];
    size_t count = 0;
    for (size_t i = 0; i < mantissa.size; i++) {
        if (mantissa.data[i] == '.' || (count == 0 && mantissa.data[i] == '0'))
            continue;
        if (count < DECIDING_DIGITS)
            text[count++] = mantissa.data[i];
        else
            exponent++;
    }
    snprintf(text + count, sizeof text - count, "e%d", exponent);
    return strtod(text, NULL);
}

bool lw_parse_real(struct lw_span text, double *value)
{
    enum {
        LIMIT = 100000 /* keeps the exponent's arithmetic within an int */
    };
    const bool negative = take_sign(&text);
    struct decimal decimal = {0};
    bool after_point = false, any_digit = false, fits = true;
    size_t i = 0;
    for (; i < text.size && (lw_is_digit(text.data[i]) || (text.data[i] == '.' && !after_point));
         i++) {
        if (text.data[i] == '.') {
            after_point = true;
            continue;
        }
        any_digit = true;
        fits = fits && decimal.digits < UINT64_MAX / 10;
        decimal.digits = decimal.digits * 10 + (uint64_t)(text.data[i] - '0');
        decimal.exponent -= after_point;
    }
    int64_t exponent = 0;
    if (!any_digit || i > LIMIT ||
        (i < text.size && ((text.data[i] != 'e' && text.data[i] != 'E') ||
                           !lw_parse_integer(lw_span_after(text, i + 1), &exponent))))
        return false;
    decimal.exponent += (int)LW_MAX(-2 * LIMIT, LW_MIN(exponent, 2 * LIMIT));
    const double magnitude =
        fits ? decimal_value(decimal)
             : long_mantissa_value((struct lw_span){text.data, i}, decimal.exponent);
    *value = negative ? -magnitude : magnitude;
    return isfinite(magnitude);
}

bool lw_parse_amount(struct lw_span text, long double *value)
{
    struct lw_span digits = text;
    const bool negative = take_sign(&digits);
    uint64_t magnitude;
    if (digits.size > 15 && lw_parse_unsigned(digits, &magnitude)) {
        *value = negative ? -(long double)magnitude : (long double)magnitude;
        return true;
    }
    double real;
    if (!lw_parse_real(text, &real))
        return false;
    *value = real;
    return true;
}
