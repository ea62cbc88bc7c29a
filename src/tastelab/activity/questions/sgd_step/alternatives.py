"""Right answers in other styles, all model-written."""

import numpy as np
import pandas as pd


def sgd_step_by_loops(
    rating, mean, user_bias, item_bias, user_vector, item_vector, learning_rate, reg
):
    pairs = list(zip(user_vector, item_vector))
    e = rating - mean - user_bias - item_bias - sum(u * v for u, v in pairs)
    user_bias += learning_rate * (e - reg * user_bias)
    item_bias += learning_rate * (e - reg * item_bias)
    new_user = [u + learning_rate * (e * v - reg * u) for u, v in pairs]
    new_item = [v + learning_rate * (e * u - reg * v) for u, v in pairs]
    return user_bias, item_bias, new_user, new_item


def sgd_step_by_arrays(r, mu, a, b, u, v, eta, lam):
    step, keep = eta * (r - mu - a - b - np.inner(u, v)), 1 - eta * lam
    return keep * a + step, keep * b + step, keep * u + step * v, keep * v + step * u


def sgd_step_by_frames(
    rating, mean, user_bias, item_bias, user_vector, item_vector, learning_rate, reg
):
    old = pd.DataFrame({"u": user_vector, "v": item_vector})
    error = rating - mean - user_bias - item_bias - old.u.dot(old.v)
    new = old + learning_rate * (error * old[["v", "u"]].to_numpy() - reg * old)
    biases = [b + learning_rate * (error - reg * b) for b in (user_bias, item_bias)]
    return *biases, new.u, new.v
