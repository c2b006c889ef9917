/** Remembers the last thing made, for as long as it is asked for with the same inputs. */
export function latest<Inputs extends unknown[], Made>(make: (...inputs: Inputs) => Made): (...inputs: Inputs) => Made {
  let last: { inputs: Inputs; made: Made } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, made: make(...inputs) };
    return last?.made as Made;
  };
}
