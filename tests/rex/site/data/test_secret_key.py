from rex.site.data.secret_key import secret_key


def test_each_data_folder_keeps_a_key_of_its_own(tmp_path, scans):
    assert secret_key(tmp_path) == secret_key(tmp_path) != secret_key(scans)
