"""The paper's methods and `zero`, their resources, and the folder that holds them."""
