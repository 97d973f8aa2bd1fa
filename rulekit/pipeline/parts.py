def read_in_parts(spec, client):
    return None
